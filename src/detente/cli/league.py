"""`league`."""
