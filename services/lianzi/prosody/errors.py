class InputError(ValueError):
    """The user's input is wrong. The message is one line: the cause, and what to change."""
