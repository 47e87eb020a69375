"""What the page has to know before it loads any reader."""

# The largest picture, of 60 MB, is 80 MB in base64.
MOST_BYTES = 90_000_000
MOST_VALUES = 1_000_000
MOST_SQUARE = 50
# A larger picture is scaled down, or the file, the original and the copy together would pass 500 MB.
MOST_KEPT_PIXELS = 24_000_000
MOST_PNG_PIXELS = 300_000_000
