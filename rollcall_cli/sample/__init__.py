"""A synthetic legislature in the plain layout. `examples/make_sample.py` writes it."""

from pathlib import Path

SAMPLE_DIR = Path(__file__).parent / "synthetic"
