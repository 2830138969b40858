"""Reads the .cypher files: `named/` for users, `internal/` for this package."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_PARAMETER = re.compile(r"^// :param (\w+) => (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class NamedQuery:
    """`examples` holds a value for each parameter, from the file's `// :param` lines."""

    name: str
    title: str
    text: str
    examples: dict[str, Any]


@cache
def internal(name: str) -> str:
    return (_FOLDER / "internal" / f"{name}.cypher").read_text(encoding="utf-8")


@cache
def named_queries() -> dict[str, NamedQuery]:
    found = {}
    for path in sorted((_FOLDER / "named").glob("*.cypher"), key=lambda path: path.stem):
        text = path.read_text(encoding="utf-8").strip()
        examples = {name: json.loads(value) for name, value in _PARAMETER.findall(text)}
        found[path.stem] = NamedQuery(path.stem, text.split("\n")[0].removeprefix("// "), text, examples)
    return found
