"""Forecast how each member of a legislature will vote."""

__version__ = "0.1.0"
