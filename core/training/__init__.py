"""Corpora, augmentation, the training loop and calibration fitting."""
