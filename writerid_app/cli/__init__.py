"""The `writerid` command."""
