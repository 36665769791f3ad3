"""Hangman from a player's side. `Player` and `Board` are the client API, which docs/hangman.md describes."""

from wirejudge_clients.hangman.board import Board, Guess
from wirejudge_clients.hangman.player import Player

__all__ = ["Board", "Guess", "Player"]
