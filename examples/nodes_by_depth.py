"""Plot how many nodes each search generates on the 8-puzzle, against the solution's length."""

import matplotlib.pyplot as plt
import numpy as np

from fastpuzzle import slide

SEARCHES = {
    "breadth-first": {"algorithm": "bfs"},
    "A*, misplaced tiles": {"algorithm": "astar", "heuristic": "misplaced"},
    "A*, Manhattan distance": {"algorithm": "astar", "heuristic": "manhattan"},
    "IDA*, Manhattan distance": {"algorithm": "idastar", "heuristic": "manhattan"},
}
depths = range(2, 25, 2)
boards = {depth: slide.generate(20, length=depth, seed=1) for depth in depths}

for name, search in SEARCHES.items():
    nodes = [[slide.search(board, **search).nodes for board in boards[depth]] for depth in depths]
    plt.semilogy(depths, np.mean(nodes, axis=1), marker="o", label=name)

plt.xlabel("moves in a shortest solution")
plt.ylabel("nodes generated, mean of 20 boards")
plt.legend()
plt.savefig("nodes_by_depth.png")
print("wrote nodes_by_depth.png")
