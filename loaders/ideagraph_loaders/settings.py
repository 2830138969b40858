"""How a corpus's concepts are found and grouped. A workspace remembers this from load to load."""

from dataclasses import dataclass, field
from pathlib import Path

TRAINED = Path(__file__).parent / "tagging" / "trained"

# Each domain, with the type of a user's term that names none.
DOMAINS = {"cs": "Method", "biomed": "Drug", "general": "Topic"}
# The `tagger` that stands for the small network of the domain.
FAST = "fast"
GROUPINGS = ("rules", "paper")


@dataclass(frozen=True)
class Settings:
    """`domain` is None until a load has text to judge it by. `terms` gives the type of each of the user's terms."""

    domain: str | None = None
    tagger: str | None = None
    terms: dict[str, str] = field(default_factory=dict)
    grouping: str = "rules"

    def tags_like(self, other: "Settings") -> bool:
        return (self.domain, self.tagger, self.terms) == (other.domain, other.tagger, other.terms)
