"""Exact odds, rebalancing and simulation, built on the rules."""
