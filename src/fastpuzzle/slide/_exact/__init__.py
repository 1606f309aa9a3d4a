"""Shortest solutions for boards of over 10 cells, by iterative deepening."""
