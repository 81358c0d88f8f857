"""Logging that keeps users' poems out."""

import logging
import traceback
from typing import Any


class PrivateFormatter(logging.Formatter):
    """Shows an exception's type and frames but not its message, which may quote a poem."""

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own rendering here.
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        kind, _, trace = ei
        frames = "".join(traceback.format_tb(trace))
        return f"Traceback (most recent call last):\n{frames}{getattr(kind, '__name__', '')}"


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(PrivateFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    # Other libraries' debugging lines hold URLs and payloads, so the level is for ours alone.
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("lianzi").setLevel(level)
