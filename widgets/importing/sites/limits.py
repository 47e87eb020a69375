"""What the page has to know before it loads any reader."""

# The largest picture, of 60 MB, is 80 MB in base64.
MOST_BYTES = 90_000_000
MOST_VALUES = 1_000_000
MOST_SQUARE = 50
