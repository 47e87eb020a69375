"""What the rules come to: exact odds, best play and simulation."""
