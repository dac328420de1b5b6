"""The command line and the process pool that the benchmarks of tactics share."""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor, as_completed
from multiprocessing import get_context


def build_parser(description):
    """Return a parser that has `--workers`."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="processes")
    return parser


def run_tasks(function, tasks, worker_count):
    """Yield `function(*task)` for each of `tasks`, in order of completion.

    It line-buffers standard output, so that a piped benchmark shows each row when it is printed.
    """
    sys.stdout.reconfigure(line_buffering=True)
    with ProcessPoolExecutor(worker_count, get_context("spawn")) as pool:
        try:
            for future in as_completed([pool.submit(function, *task) for task in tasks]):
                yield future.result()
        finally:
            pool.shutdown(cancel_futures=True)
