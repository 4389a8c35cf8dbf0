"""Holds a job just before it puts a file in place, so that a test can kill it at a known point.

HOLD is a pattern of the file's path, and HOLD_AFTER the number of such writes to let pass.
"""

import os
import sys
import time
from fnmatch import fnmatch
from itertools import count
from pathlib import Path

writes = count()


def hold(event, arguments):
    is_awaited = event == "os.rename" and fnmatch(str(arguments[1]), os.environ["HOLD"])
    if is_awaited and next(writes) == int(os.environ["HOLD_AFTER"]):
        Path("held").touch()
        while Path("held").exists():
            time.sleep(0.05)


sys.addaudithook(hold)
