"""Generates the geometry of the standard board from Natural Earth's coasts and our own borders."""
