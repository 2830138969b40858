"""Small text files that people write themselves."""

from pathlib import Path

import charset_normalizer

from ideagraph_loaders.errors import InputError


def read_text(path: Path) -> str:
    encodings = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
    text = charset_normalizer.from_path(path, cp_isolation=encodings, threshold=1).best()
    if text is None:
        raise InputError(f"{path} is not text. Save it as UTF-8.")
    return str(text).lstrip("\ufeff")


def read_lines(path: Path) -> list[tuple[int, str]]:
    """The numbered lines that are neither empty nor # comments."""
    lines = enumerate((line.strip() for line in read_text(path).splitlines()), 1)
    return [(number, line) for number, line in lines if line and not line.startswith("#")]
