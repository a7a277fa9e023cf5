"""Faults that a user can act on. Each message is one line: the cause, then what to do."""


class RagError(Exception):
    """A fault that the message explains."""


class UsageError(RagError):
    """A request that makes no sense as given, such as an empty question."""
