"""Sharing independent checks among one Lean for each core."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import TypeVar

from rungcheck.proving.lean import Lean

T = TypeVar("T")
MOST_WORKERS = 4


def share_out(
    lean: Lean, items: Iterable[T], check: Callable[[Lean, T], bool], workers: int = MOST_WORKERS
) -> None:
    """Check the items in order, until they run out or a check gives False or raises."""
    pending, turn, stop = iter(items), threading.Lock(), threading.Event()

    def work(own: Lean) -> None:
        try:
            while not stop.is_set():
                with turn:
                    item = next(pending, None)
                if item is None or not check(own, item):
                    return
        finally:
            stop.set()

    others = min(os.cpu_count() or 1, workers, MOST_WORKERS) - 1
    with ExitStack() as stack, ThreadPoolExecutor() as threads:
        more = (lean.another() for _ in range(others))
        running = [threads.submit(work, stack.enter_context(closing(own))) for own in more]
        work(lean)
    for thread in running:
        thread.result()
