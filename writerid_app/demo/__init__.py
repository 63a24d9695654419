"""A demonstration with invented writers."""
