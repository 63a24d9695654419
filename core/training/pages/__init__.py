"""Pages composed from real lines, print and clutter, on which the page reader trains."""
