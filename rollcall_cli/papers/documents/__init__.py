"""Topic discovery and classifiers for any titled text."""
