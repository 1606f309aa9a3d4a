"""Short solutions for boards of any size, without proof that they are shortest."""
