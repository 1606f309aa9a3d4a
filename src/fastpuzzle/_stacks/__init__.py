"""Coloured balls in stacks, on skewers or in tubes: how they are held, written, moved and drawn."""
