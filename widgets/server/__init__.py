"""The `referee` command and its Voilà servers."""
