"""The name under which the generator imports a limit of _search/escalation.py."""

from fastpuzzle._search.escalation import SMALL_TABLES

__all__ = ["SMALL_TABLES"]
