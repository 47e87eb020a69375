"""A site as a floor plan: its geometry, and a layout for what the referee has not drawn."""
