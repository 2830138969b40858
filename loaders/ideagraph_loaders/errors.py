"""The one error that this package raises on purpose."""


class InputError(ValueError):
    """A file or setting cannot be used. The message names the place and the cause."""
