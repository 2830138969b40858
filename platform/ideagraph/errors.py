"""The one error that this package raises on purpose."""


class UsageError(ValueError):
    """What was asked cannot be done in this workspace. The message says why, and what to do."""
