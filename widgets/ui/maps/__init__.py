"""The site, drawn."""
