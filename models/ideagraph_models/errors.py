"""The one error that this package raises on purpose."""


class ModelError(ValueError):
    """A model cannot be trained, opened or used as asked. The message says why."""
