"""`arena`."""
