from django.db import InterfaceError, OperationalError

PAST_A_LIMIT = "54"  # PostgreSQL's class of errors for such things as too large a value


def is_outage(error: Exception) -> bool:
    """Whether the same query may work later. What the database refuses to hold, it never will."""
    code = getattr(error.__cause__, "pgcode", None) or ""
    return isinstance(error, OperationalError | InterfaceError) and code[:2] != PAST_A_LIMIT
