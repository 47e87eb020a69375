"""Skill and trap tables, as spreadsheets, pages and text hold them."""
