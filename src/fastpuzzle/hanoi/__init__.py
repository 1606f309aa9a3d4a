"""The Tower of Hanoi: a disc may only go on an empty peg, or on a larger disc."""

from fastpuzzle.hanoi._api import *  # noqa: F403
from fastpuzzle.hanoi._api import __all__ as __all__
