"""A result of every kind. Run by a release, it stores them for later releases to open.

python tests/stored/pickles/results.py FILE [PROTOCOL]
"""

import inspect
import io
import pickle
import sys
from pathlib import Path

import fastpuzzle as fp


def results():
    boards = ["867254301", "21/30", "1 1/2 0", "1 2 3 4/5 6 7 8/9 0 10 11", "1 2/0 3"]
    slides = fp.solve_slide_batch(boards)
    slides.first_codes  # noqa: B018, as a batch keeps what it has worked out
    starts, goals = ["123/321/", "12/", "1/", [[("a", 1)], []]], ["/133/212", "21/", "/2"]
    found = {
        "slide": fp.solve_slide("1 2 5/3 4 0/6 7 8", "first"),
        "dango": fp.solve_dango("RG/B/", "/BGR/", capacity=(2, 3, 1), bottom_first=True),
        "slide batch": slides,
        "empty batch": fp.solve_slide_batch([]),
        "dango batch": fp.solve_dango_batch(
            starts, goals=[*goals, [[], [("a", 1)]]], capacity=3, bottom_first=False
        ),
        "analysis": fp.slide.analyze((2, 3)),
        "summary": fp.solve_file(io.StringIO("board\n1 2/0 3\n"), io.StringIO()),
        "errors": [
            fp.PuzzleError("any"),
            fp.InvalidInputError("invalid"),
            fp.UnsolvableError("unsolvable"),
            fp.LimitError("limit", 7),
        ],
    }
    if "blank" in inspect.signature(fp.solve_slide).parameters:
        found["letters"] = fp.solve_slide("ABC/D_E/GHF")
        found["batch of letters"] = fp.solve_slide_batch(["ABC/D_E/GHF", "1 2/0 3"])
    if hasattr(fp, "Stacks"):
        found["counted from A"] = fp.solve_tubes("RRG/GGR/", rules="water", count_from="A")
        found["batch counted from 1"] = fp.solve_dango_batch(starts[:1], goals[0], count_from=1)
        found["stacks"] = found["dango"].start
    return found


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(pickle.dumps(results(), *map(int, sys.argv[2:])))
