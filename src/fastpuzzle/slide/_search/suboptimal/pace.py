"""Lowering the effort when time runs short, as a narrow beam does far better than reduction."""

from collections import deque

from fastpuzzle._runtime.cancel import now

_EFFORT_DROP = 3  # about a tenth of the work


class Pace:
    """The effort to work at, and until when. The last leg lasts until the deadline."""

    effort: int
    until: float

    def __init__(self, effort: int, deadline: float) -> None:
        start, last = now(), min(effort, 1)
        shares = {effort: 0.7, max(effort - _EFFORT_DROP, last): 0.85, last: 1}
        self._legs = deque(
            (each, start + share * (deadline - start)) for each, share in shares.items()
        )
        self.effort, self.until = self._legs.popleft()

    def quicken(self) -> bool:
        """Go on to the next leg if this one is over, and say whether it did."""
        if now() < self.until or not self._legs:
            return False
        self.effort, self.until = self._legs.popleft()
        return True
