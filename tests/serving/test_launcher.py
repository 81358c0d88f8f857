import subprocess
import sys

SERVE_AND_COUNT = """
import asyncio, gc, signal
from lianzi.core.settings import Settings
from lianzi.serving.launcher import launch

def announce(address):
    print(len(gc.get_objects()), gc.get_freeze_count())
    signal.raise_signal(signal.SIGTERM)

asyncio.run(launch("rhyme", Settings(port=0), announce))
"""


def test_the_garbage_collector_skips_what_a_server_has_loaded():
    printed = subprocess.check_output([sys.executable, "-c", SERVE_AND_COUNT], timeout=120)
    walked, skipped = map(int, printed.split())
    assert walked < skipped / 100
