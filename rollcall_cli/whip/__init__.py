"""`predict`: a whip count for a vote not yet held."""
