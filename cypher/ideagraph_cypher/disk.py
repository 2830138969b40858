"""Tells a full disk, of which the libraries that meet it give many different accounts."""

import shutil
from contextlib import suppress
from pathlib import Path

_LITTLE = 1 << 20


def is_full(folder: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(folder).free < _LITTLE
    return False
