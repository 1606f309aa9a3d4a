"""The dango puzzle: coloured balls on skewers."""

from fastpuzzle.dango._api import *  # noqa: F403
from fastpuzzle.dango._api import __all__ as __all__
