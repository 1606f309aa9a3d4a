"""Shortest solutions for boards of over 10 cells: IDA* kernels, and the choice among them."""
