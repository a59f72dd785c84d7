"""Metrics, baselines, slices and analyses."""
