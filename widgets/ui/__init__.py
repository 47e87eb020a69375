"""The widgets. Each has its template, styles and script beside it."""
