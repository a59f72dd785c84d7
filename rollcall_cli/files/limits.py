"""Limits on input. Each is far above real data, and keeps a damaged or hostile file from taking the machine."""

# Voteview's ballots of every Congress, the largest real file, take about 0.7 GB.
MAX_FILE_BYTES = 2 * 1024**3
DEFAULT_MAX_UNPACKED_GB = 20.0
# Real archives pack about 80 to 1. Small ones are exempt, since they cannot hurt.
MAX_PACKING_RATIO = 900
PACKING_EXEMPT_BYTES = 64 * 1024**2
# A .csv.gz inside a .tar.xz is three deep.
MAX_ARCHIVE_DEPTH = 5
MAX_YAML_DEPTH = 50
# The longest real bill summary has 342,000 characters.
MAX_FIELD_CHARACTERS = 2_000_000
# A whip sheet is edited in memory, cell by cell. The largest chamber's has about 10,000 cells.
MAX_EDITED_BYTES = 50 * 1024**2
MAX_EDITED_CELLS = 1_000_000
