"""What the window knows and shows, as plain data. Qt is never imported here."""
