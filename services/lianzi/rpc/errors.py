class Overloaded(Exception):
    """The queue is full."""


class NotReady(Exception):
    """The service is still loading."""


class StartupError(Exception):
    """A server cannot start. The message is one line that names the cause."""
