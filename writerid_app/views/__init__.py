"""The panes of the main window. They draw the state and pass on what the user does."""
