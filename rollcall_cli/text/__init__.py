"""Cleaning, keywords, word vectors and sentence encoders."""
