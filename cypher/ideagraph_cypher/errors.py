"""The errors that this package raises on purpose."""


class DatabaseError(RuntimeError):
    """The database cannot do what was asked. The message says why, and what to do."""


class HaltedError(DatabaseError):
    """The server answers, but its database has given up, as it does when the disk is full."""
