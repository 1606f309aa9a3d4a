"""What a job tells when it is done."""

from dataclasses import dataclass

from fastpuzzle._model.errors import plural
from fastpuzzle._model.text import printable


@dataclass(frozen=True)
class Summary:
    """The outcome of `solve_file` or `grade_file`.

    Attributes:
        counts: the number of rows with each status, or each verdict.
        notes: all that was detected or assumed.
        warnings: empty, as a doubtful file is refused. A pickle of release 1 may have some.
        seconds: how long the run took.
    """

    __module__ = "fastpuzzle"

    counts: dict[str, int]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    seconds: float

    @property
    def rows(self) -> int:
        """The number of rows."""
        return sum(self.counts.values())

    @property
    def ok(self) -> bool:
        """True unless a row is invalid or met a limit. An unsolvable row counts as answered."""
        return not self.counts["invalid"] and not self.counts.get("limit")

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {status}" for status, count in self.counts.items() if count)
        lines = [f"{plural(self.rows, 'row')} in {self.seconds:.2f} s" + (counts and f": {counts}")]
        lines += [f"  {note}" for note in self.notes]
        lines += [f"warning: {warning}" for warning in self.warnings]
        return "\n".join(map(printable, lines))
