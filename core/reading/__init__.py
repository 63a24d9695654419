"""From a sample to its embedded windows, with no gallery involved."""
