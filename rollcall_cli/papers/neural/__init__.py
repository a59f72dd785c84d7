"""The parts that the neural vote models share."""
