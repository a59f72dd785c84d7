"""Classifiers: the weighted vote (Liu, Li and Zhong) and the TF-IDF encoder (Yu, Li and Lü)."""
