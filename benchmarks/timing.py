"""Timing on one thread, in processor seconds."""

import os
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


def seconds(work, repeats=3, enough=2.0):
    """The fastest of a few runs; slow work is run once."""
    times = []
    while len(times) < repeats and sum(times) < enough:
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def apart(function, *arguments):
    """A function's result and peak memory in MB, from a new process with one thread."""
    os.environ.update(ONE_THREAD)
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(_with_peak, function, *arguments).result()


def _with_peak(function, *arguments):
    return function(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def print_row(*cells):
    print(
        "|",
        " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def print_header(*names):
    print()
    print_row(*names)
    print_row(*["---"] * len(names))
