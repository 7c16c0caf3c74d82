"""Matches between bots: who sits where, playing the games, keeping them and summing them up."""
