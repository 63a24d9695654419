"""Shipped models with their cards, icons and writing prompts."""
