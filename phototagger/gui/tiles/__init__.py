"""Photos as tiles: the grid, the review board and strips of examples."""
