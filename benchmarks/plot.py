"""The picture in docs/reference/performance.md."""

import matplotlib as mpl
from matplotlib.figure import Figure

# By side: the fewest moves in slidysim's records, over the mean distance of a random board.
PEOPLE = {6: 0.96, 10: 1.29, 15: 1.82, 20: 1.78, 30: 1.96, 50: 2.26, 100: 2.33}
SMALL_AND_REPEATABLE = {"svg.fonttype": "none", "svg.hashsalt": "", "font.family": "sans-serif"}


def plot_ratios(ratios, path):
    """`ratios` has our moves over the Manhattan distance, by side."""
    with mpl.rc_context(SMALL_AND_REPEATABLE):
        figure = Figure(figsize=(7, 4), layout="constrained")
        axes = figure.subplots()
        axes.plot(list(ratios), list(ratios.values()), "o-", label="fastpuzzle")
        axes.plot(list(PEOPLE), list(PEOPLE.values()), "k+", label="people's best single solve")
        sides = sorted(ratios)
        axes.set(xscale="log", xlabel="side of the board", ylabel="moves ÷ Manhattan distance")
        axes.set_xticks(sides, map(str, sides))
        axes.minorticks_off()
        axes.grid(axis="y", color="0.9")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
        figure.savefig(path, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
