"""What both puzzles stand on: errors, results, the runner, the table cache and stopping."""
