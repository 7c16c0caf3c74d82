"""The bot `search`."""

from detente.bots.search.bot import SearchBot

__all__ = ["SearchBot"]
