"""The classical poems, which we do not ship: reading them, and the local index of them."""
