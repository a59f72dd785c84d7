"""What the record says of parties, members and bills, and where a forecast did well or badly."""
