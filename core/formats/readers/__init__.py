"""One reader for each format, under the name that `core.formats.registry` gives it."""
