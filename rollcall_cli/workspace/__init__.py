"""Immutable, hashed artifacts on disk. Knows nothing of votes."""
