"""Ideal points: the model, the members who vote no from the far end, and the tables made of both."""
