"""Sniffing how a file or a data frame is laid out: its dialect, its header and its columns."""
