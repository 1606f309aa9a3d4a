"""Hard boards: each iteration is searched in the way that samples say is cheapest."""
