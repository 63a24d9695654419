"""Writer identification without a user interface. Nothing here imports Qt."""
