"""Networks, runners, device choice and model files."""
