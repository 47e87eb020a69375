"""What a notebook calls: DataFrames, Figures, and how values display."""
