"""What the menus do. Each class holds the actions on one subject."""
