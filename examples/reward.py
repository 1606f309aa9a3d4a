"""A reward function for training a language model on sliding puzzles."""

from fastpuzzle import slide


def rewards(boards: list[str], replies: list[str]) -> list[float]:
    """Give 1 for a shortest solution, less for a longer one, and 0 for a wrong answer."""
    return slide.grade_batch(boards, replies).reward.tolist()


if __name__ == "__main__":
    replies = [
        "<think>Tile 5 belongs in the middle.</think><answer>5 6</answer>",
        r"I move 4 there and back first. So the answer is \boxed{4, 4, 5, 6}.",
        "There is no solution.",
    ]
    print(rewards(["1 2 3/4 0 5/7 8 6"] * len(replies), replies))
