"""Additive pattern databases: partitions, their index, building and storing, and the heuristic."""
