"""The published methods, and the baselines that their papers compare them with."""
