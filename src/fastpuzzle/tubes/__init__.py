"""Ball Sort and Water Sort: a ball may only go into an empty tube, or onto its own colour."""

from fastpuzzle.tubes._api import *  # noqa: F403
from fastpuzzle.tubes._api import __all__ as __all__
