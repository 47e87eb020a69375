"""Plotly figures as plain dicts, so that the page never has to import plotly."""
