"""Which rows are independent, and the intervals that follow from that."""
