"""Puts a failure in one line, if it is one that the user can mend."""

import re
from pathlib import Path

from ideagraph.errors import UsageError
from ideagraph_cypher.disk import is_full
from ideagraph_cypher.errors import DatabaseError
from ideagraph_loaders.errors import InputError
from ideagraph_models.errors import ModelError

# Arrow, SQLite, safetensors and Java each have an error of their own for it, and only the words are common.
_NO_ROOM = re.compile(r"No space left on device|Disk quota exceeded|database or disk is full")


def plain_words(error: Exception, home: Path | None) -> str | None:
    """None for an error that should show its traceback. `home` is the command's workspace."""
    if isinstance(error, UsageError):
        return str(error)
    cause = str(error).strip().partition("\n")[0]
    if _NO_ROOM.search(str(error)):
        return f"The disk is full. Free some space and run the command again. ({cause})"
    if home and is_full(home):
        return f"The disk is full at {home}. Free some space and run the command again. ({cause})"
    return str(error) if isinstance(error, DatabaseError | InputError | ModelError | OSError) else None
