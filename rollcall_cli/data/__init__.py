"""Members, bills, roll calls and ballots, and the view of them that a model may see."""
