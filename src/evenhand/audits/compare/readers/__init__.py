"""For each audit that can be compared, its runs as figures on the items that they share."""
