"""Pieces that the panes and dialogs are built from. None knows the session or the engine."""
