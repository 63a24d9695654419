"""Pieces that the panes and dialogs are built from. None knows the controller or the engine."""
