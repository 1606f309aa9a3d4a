"""The options that say how boards are written, where they must go and what a move is."""

from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from fastpuzzle._model.option import Choice, Lookalike, Option, Switch, unchecked
from fastpuzzle._model.options import ProofOptions
from fastpuzzle.slide._goals import OWN_PLACE, Goal, goal_for, goal_of
from fastpuzzle.slide._rules import METRICS, Board, Labels, Metric, Shape, read_shape, shape_text
from fastpuzzle.slide._text.goals import read_goal
from fastpuzzle.slide._text.labels import Convention, Label, numbered_labels, read_blank
from fastpuzzle.slide._text.moves import NOTATIONS, NotationName

Algorithm: TypeAlias = Literal["bfs", "astar", "idastar"]
Heuristic: TypeAlias = Literal["misplaced", "manhattan", "linear-conflict", "pattern"]

# Only single calls take these, so they are no options of a batch's rows.
ALGORITHM = Choice[Algorithm]("method", "astar", get_args(Algorithm), "")
HEURISTIC = Choice[Heuristic]("method", "pattern", get_args(Heuristic), "")


class Rules(NamedTuple):
    """The goal, the way in which boards are written, and what a move is."""

    goal: str | Goal
    convention: Convention
    metric: Metric = "single"

    def goal_in(self, shape: Shape) -> Goal:
        """Return the goal in this shape, for when no start shows the labels."""
        if not isinstance(self.goal, str):
            return goal_for(self.goal, shape)
        cells = shape[0] * shape[1]
        labels = numbered_labels(cells, self.convention.blank)
        return goal_of(Board(tuple(range(cells)), shape[1], labels), self.goal)


class Findings(NamedTuple):
    """What the first rows of a batch show. The fields are as in `Convention`."""

    nine_digits: bool
    usual: Labels | None = None
    blank: Label | None = None  # the usual labels are only for the rows that have this blank


class SlideOptions(ProofOptions):
    """The goal is checked together with the shape and the blank, into `rules`."""

    rules: Rules

    goal = Option[object](
        "goal",
        None,
        unchecked,
        "The board to reach, as text or a file. It may have ? for any tile. It may also be a name: "
        "last (blank last), first (blank first), snail, row or fringe. [default: last]",
        lookalikes=[Lookalike("(goal|target)(type|name|kind|layout)", ".*(first|snail|spiral)")],
    )
    shape = Option[Shape | None](
        "problem",
        None,
        lambda _name, shape: read_shape(shape),
        "The board's size, such as 3x4. Flat boards are otherwise square, and random ones 3x3.",
        metavar="ROWSxCOLS",
        write=shape_text,
    )
    blank = Option[Label | None](
        "problem",
        None,
        lambda _name, blank: read_blank(blank),
        "The label that is the blank, such as 8 where tiles count from 0.",
        metavar="LABEL",
    )
    metric = Choice[Metric](
        "problem",
        "single",
        METRICS,
        "With multi, a push of several tiles in one line counts as one move.",
        lookalikes=[Lookalike("(move)?metrics?", r"[ms]tm|(multi|single)(\W?tile)?")],
    )
    notation = Choice[NotationName](
        "moves",
        "numbers",
        NOTATIONS,
        "Moves are the tiles to slide, or the directions in which the blank or the tile goes.",
    )
    compact = Switch("moves", False, "Moves are directions with counts, such as R2U3.")

    def _derived(self) -> dict[str, Any]:
        convention, findings = Convention(self.shape, self.blank), self.findings
        if self.goal is not None:
            goal = read_goal(self.goal, convention)
        else:
            goal = (
                OWN_PLACE if isinstance(self.blank, int) and self.blank not in (0, -1) else "last"
            )
        if findings is not None:
            usual = findings.usual if findings.blank == self.blank else None
            convention = convention._replace(nine_digits=findings.nine_digits, usual=usual)
        rules = Rules(goal, vouched_for(convention, goal), self.metric)
        return super()._derived() | {"rules": rules}

    @property
    def directions(self) -> str | None:
        """Whose directions the moves are written as: "blank", "tile", or None for neither."""
        if self.notation == "numbers":
            return "blank" if self.compact else None
        return self.notation

    def settings(self) -> dict[str, str]:
        goal = self.rules.goal
        text = goal if isinstance(goal, str) else " ".join(map(str, goal.cells()))
        return super().settings() | ({} if self.goal is None else {"goal": text})


def vouched_for(convention: Convention, goal: str | Goal) -> Convention:
    """Adapt a convention to a goal. A goal board allows its own odd labels and repeated ones."""
    if isinstance(goal, str):
        return convention
    return convention._replace(any_labels=True, repeats=goal.board.repeated_labels)
