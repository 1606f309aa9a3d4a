"""Make a training set and a test set of 8-puzzles that share no board, as NumPy arrays."""

import numpy as np

from fastpuzzle import slide

lengths = range(5, 26)
test = slide.generate(210, length=lengths, unique=True, seed=1)
train = slide.generate(10_000, length=lengths, unique=True, exclude=test, seed=2)

for name, boards in (("train", train), ("test", test)):
    np.savez(
        f"{name}.npz",
        boards=boards,
        lengths=slide.solve_batch(boards).lengths,
        best_moves=slide.best_moves_batch(boards, notation="tile"),  # columns U, D, L and R
    )
    print(f"wrote {name}.npz, with {len(boards):,} boards")
