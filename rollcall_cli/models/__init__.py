"""Vote models behind one protocol."""
