"""The types that all layers share: errors, options, rows, solutions and batches."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# Someone's answer to a problem: text, or a list of moves or of positions.
Submission: TypeAlias = str | Iterable[object]

# The array types that pass between modules.
Bool: TypeAlias = NDArray[np.bool_]
UInt8: TypeAlias = NDArray[np.uint8]
UInt16: TypeAlias = NDArray[np.uint16]
UInt32: TypeAlias = NDArray[np.uint32]
UInt64: TypeAlias = NDArray[np.uint64]
Int32: TypeAlias = NDArray[np.int32]
Int64: TypeAlias = NDArray[np.int64]
Codes: TypeAlias = NDArray[Any]  # of moves: bytes, or two bytes each for tubes
