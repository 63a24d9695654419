"""The engine's process, the link to it, and the Task through which a dialog runs jobs there."""
