"""`python -m fastpuzzle`."""

from fastpuzzle.cli import run

if __name__ == "__main__":
    run()
