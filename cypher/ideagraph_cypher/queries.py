"""Reads the .cypher files: `named/` for users, `internal/` for this package."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_PARAMETER = re.compile(r"^// :param (\w+) => (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class NamedQuery:
    """`examples` holds a value for each parameter, from the file's `// :param` lines. Null may be left out."""

    name: str
    title: str
    text: str
    examples: dict[str, Any]

    @property
    def concepts(self) -> list[str]:
        """The parameters that name a concept."""
        return [name for name in self.examples if name in ("concept", "other", "problem", "solution")]

    @property
    def suggests(self) -> bool:
        """Whether its rows hold hypotheses or what solves a problem, which in medicine call for caution."""
        return any(word in self.text for word in ("Hypothesis", "TREATED_BY"))

    def filled(self, values: Mapping[str, Any]) -> str:
        """The text with values in place of its parameters. It holds no `&` or `#`, which would end it in a link."""
        literals = {
            name: json.dumps(value).replace("&", r"\u0026").replace("#", r"\u0023") for name, value in values.items()
        }
        text = "\n".join(line for line in self.text.splitlines() if not _PARAMETER.match(line))
        return re.sub(r"\$(\w+)", lambda match: literals[match[1]], text)


@cache
def internal(name: str) -> str:
    return (_FOLDER / "internal" / f"{name}.cypher").read_text(encoding="utf-8")


def with_labels(text: str, parameters: Mapping[str, Any]) -> str:
    """Spell out each label or type that is one word given as `$($name)`. Neo4j 5.26 uses no index for it otherwise."""

    def spelt(match: re.Match[str]) -> str:
        value = parameters[match[1]]
        return value if isinstance(value, str) and re.fullmatch(r"\w+", value) else match[0]

    return re.sub(r"\$\(\$(\w+)\)", spelt, text)


def find_query(name: str) -> NamedQuery | None:
    return named_queries().get(name.strip().lower().replace("_", "-"))


@cache
def named_queries() -> dict[str, NamedQuery]:
    found = {}
    for path in sorted((_FOLDER / "named").glob("*.cypher"), key=lambda path: path.stem):
        text = path.read_text(encoding="utf-8").strip()
        examples = {name: json.loads(value) for name, value in _PARAMETER.findall(text)}
        found[path.stem] = NamedQuery(path.stem, text.split("\n")[0].removeprefix("// "), text, examples)
    return found
