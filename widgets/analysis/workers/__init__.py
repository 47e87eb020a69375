"""Long work in other processes: `apart` keeps it out of a page's way, and `spread` puts it on every core."""
