class InputError(ValueError):
    """Bad input, or input past a stated limit. The message names the cause."""


class NotReached(RuntimeError):
    """Nothing could be computed within the limits or the timeout."""


class AccuracyWarning(UserWarning):
    """The accuracy asked for was not reached. The result holds the digits that were."""
