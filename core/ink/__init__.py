"""Pen recordings: the Ink type, normalising, RHS sampling, rendering, synthetic writers."""
