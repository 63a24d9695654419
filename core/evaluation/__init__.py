"""Measures models on labelled handwriting that they were not trained on."""
