"""Where a Neo4j server is, and how to log in to it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Address:
    """`origin` names where the address came from, for messages. `local` marks a server that we run."""

    bolt_url: str
    http_url: str
    username: str
    password: str = field(repr=False)
    origin: str = "this workspace"
    database: str | None = None
    local: bool = False
