"""Topic discovery with a nearest-neighbour title graph (Lu, Yu and Huang), and its rivals."""
