"""Training the models of classical verse on the written translations."""
