"""Errors that the user can mend. The command line prints them without a traceback and exits with 2."""


class InputError(ValueError):
    """A file, an option or a claim is not usable. The message names the cause."""
