"""Using a second core. Each task sums on one thread, so the results are the same on any number of cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any


def in_parallel(*tasks: Callable[[], Any]) -> list[Any]:
    """Return the tasks' results, in order."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda task: task(), tasks))
