"""Fits the calibration of a trained model on writers whom it never saw."""
