"""The one exception that entry points show as a single line."""


class LexisegError(Exception):
    """A fault that the user can mend. The message names the cause and, where it can, the fix."""
