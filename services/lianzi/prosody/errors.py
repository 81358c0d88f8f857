class InputError(ValueError):
    """The user's input is wrong. The message is one line that names the cause and what to change."""
