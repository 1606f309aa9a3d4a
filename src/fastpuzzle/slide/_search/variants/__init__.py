"""Shortest solutions of variants: the multi-tile metric, open cells and tiles that look alike."""
