"""When the long-running scheduler looks for sources that are due."""

import time
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from ebisu_core.config import loader


def rounds(config: Path, clock: Callable[[], datetime]) -> Iterator[bool]:
    """Yields True at first and after each edit of the file, and False as each minute begins."""
    last_minute, last_edition = None, None
    while True:
        minute, edition = clock().timestamp() // 60, loader.edition(config) or b""
        if (minute, edition) != (last_minute, last_edition):
            yield edition != last_edition
            last_minute, last_edition = minute, edition
        time.sleep(0.5)
