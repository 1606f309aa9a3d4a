"""Finding out how a file or a data frame is laid out: its dialect, header and columns."""
