"""Printing a poster in a process of its own.

A large one takes seconds of Python and hundreds of megabytes. In a thread it would slow the event
loop by holding the GIL, could not be stopped at once, and would leave its memory with the gateway.
"""

import logging
import os
import pickle
import sys
from collections.abc import Callable
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

from lianzi.api.works import Direction, Theme, Work
from lianzi.core.errors import Cancelled
from lianzi.works.poster.drawing import render
from lianzi.works.poster.typeface import Typeface

log = logging.getLogger(__name__)

_WATCH_SECONDS = 0.05
_NICENESS = 5
"""On a busy machine it gets about a third of what other work gets."""


def render_apart(
    work: Work,
    theme: Theme,
    direction: Direction | None,
    face: Typeface,
    cancelled: Callable[[], bool],
) -> bytes:
    """What `render` gives. Raises `Cancelled` soon after `cancelled` says so."""
    command = [sys.executable, "-P", "-m", __name__]
    # A traceback may quote the poem, and Ctrl-C is for the gateway, which drains. Not in a
    # session of its own, to which Linux would give a whole share of the cores, nice or not.
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, process_group=0) as child:
        assert child.stdin
        pickle.dump((work, theme, direction, face), child.stdin)
        while True:
            try:
                picture, _ = child.communicate(timeout=_WATCH_SECONDS)
                break
            except TimeoutExpired:
                if cancelled():
                    child.kill()
                    raise Cancelled from None
    if child.returncode:
        log.error("A poster's process ended with status %d", child.returncode)
        raise ChildProcessError
    return picture


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    sys.stdout.buffer.write(render(*pickle.load(sys.stdin.buffer)))
