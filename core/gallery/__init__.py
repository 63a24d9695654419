"""Enrolled writers on disk."""
