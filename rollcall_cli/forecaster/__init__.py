"""The calibrated forecaster: each side's support first, then each member given that."""
