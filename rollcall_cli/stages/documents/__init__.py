"""What the `topics` and `classify` stages load and store."""
