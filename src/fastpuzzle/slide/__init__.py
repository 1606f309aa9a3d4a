"""Sliding-tile puzzles: numbered tiles and one blank on a grid."""

from fastpuzzle.slide._api import *  # noqa: F403
from fastpuzzle.slide._api import __all__ as __all__
