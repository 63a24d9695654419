"""Readers and writers of ink and image files."""
