"""Graphs over members and over bills."""
