"""Provinces, coasts, adjacency and distance, with the standard map as data."""

from detente.board.board import Board, Province
from detente.board.standard import STANDARD, SWISS_NEIGHBOURS, SWITZERLAND

__all__ = ["STANDARD", "SWISS_NEIGHBOURS", "SWITZERLAND", "Board", "Province"]
