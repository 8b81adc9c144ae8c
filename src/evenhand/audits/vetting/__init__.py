"""`stress --check`: whether a bank of scenarios can bear a verdict."""
