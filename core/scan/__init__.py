"""Page images: the Scan type, clean-up, line finding, patches."""
