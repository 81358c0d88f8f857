class Overloaded(Exception):
    """The queue is full, or too slow for the caller's deadline."""

    def __init__(self, retry_seconds: int = 1) -> None:
        self.retry_seconds = retry_seconds


class NotReady(Exception):
    """The service is still loading."""


class Unavailable(Exception):
    """The service, or something that it needs, is down for now. Callers see the message."""


class StartupError(Exception):
    """A server cannot start. The message is one line that names the cause."""
