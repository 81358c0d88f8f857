"""Finished poems: the only user data on the server."""
