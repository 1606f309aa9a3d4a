"""Playing people's answers, for any puzzle whose moves are (from, to)."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from fastpuzzle._balls.moves import Mover, play_moves, read_moves
from fastpuzzle._balls.rack import Move
from fastpuzzle._model.batch import Answers, Column
from fastpuzzle._model.errors import illegal_move
from fastpuzzle._model.grade import Graded
from fastpuzzle._model.prose import FILLERS, check_has_moves, check_present, items_of, without
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.results import Lease, ResultBuffer
from fastpuzzle._runtime.rows import admitted_rows
from fastpuzzle._search.grading import Replays, judge

_FILLERS = FILLERS | {"pour", "tube", "bottle", "skewer", "peg"}
_TO = re.compile(r"\b(?:into|onto)\b|[-=]+>|[➡⇒⟶]", re.IGNORECASE)
_FROM = re.compile(r"\bfrom (?=[0-9]+ ?to)", re.IGNORECASE)  # as "1 from 0" goes the other way


class Game(NamedTuple):
    mover: Mover
    start: bytes
    is_goal: Callable[[bytes], bool]


def judge_games(
    starts: Answers[Any],
    games: list[Game | None],
    answers: Column,
    solve_from: Callable[[int, bytes, ResultBuffer], object],
    token: CancelToken,
    lease: Lease,
) -> Graded:
    """`solve_from` answers a row's problem from another position."""
    replays, ends = _replay(games, answers, token)

    def solve_ends(results: ResultBuffer) -> None:
        for row in admitted_rows(results, token):
            solve_from(row, ends[row], results)

    return judge(starts, replays, solve_ends, lease)


def _replay(
    games: list[Game | None], answers: Column, token: CancelToken
) -> tuple[Replays, dict[int, bytes]]:
    """Also gives where the legal moves of each readable answer end, by row."""
    replays, ends = Replays(len(games)), {}
    for row, game in enumerate(games):
        if game is None:
            continue
        token.check()
        replays.has_problem[row] = True
        try:
            moves = _read_answer(answers[row])
        except Exception as error:
            replays.blame(row, error)
            continue
        played = play_moves(game.mover, game.start, moves)
        ends[row], replays.lengths[row] = played.end, len(moves)
        replays.has_arrived[row] = game.is_goal(played.end)
        if played.why_illegal:
            replays.illegal_at[row] = len(played.moves)
            replays.blame(row, illegal_move(len(played.moves), played.why_illegal))
    return replays, ends


def _read_answer(answer: object) -> list[Move]:
    check_present(answer)
    if isinstance(answer, str):
        answer = [answer]
    if not isinstance(answer, Iterable) or not getattr(answer, "ndim", 1):
        return list(read_moves(answer))
    moves: list[Move] = []
    for part in answer:
        moves += _read_text(part) if isinstance(part, str) else read_moves([part])
    return moves


def _read_text(text: str) -> list[Move]:
    items = [" ".join(_TO.sub(" to ", without(_FILLERS, i)).split()) for i in items_of(text, 2)]
    moves = list(read_moves(_FROM.sub("", item) for item in items))
    check_has_moves(text, moves)
    return moves
