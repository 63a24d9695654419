"""The window and the command line. No model arithmetic happens here."""
