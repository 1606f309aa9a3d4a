"""What all puzzles of pieces in stacks share: their states, text, moves, pictures and domain."""
