"""`play` and `arena`."""
