"""Best play of a dealt hand."""
