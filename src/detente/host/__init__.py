"""Stored games: players, seats, deadlines, press and the host's acts. It knows nothing of HTTP or mail."""
