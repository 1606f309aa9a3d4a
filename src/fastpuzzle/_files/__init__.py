"""Detecting, reading, writing and resuming batch files. No puzzle's rules live here."""
