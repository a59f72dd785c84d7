"""Readers for each input format, and downloads."""
