"""From embeddings to names: the head, calibration and verdicts."""
