"""The one error that this package raises on purpose."""


class DatabaseError(RuntimeError):
    """The database cannot do what was asked. The message says why, and what to do."""
