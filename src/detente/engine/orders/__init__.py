"""The kinds of order in every game. Each reads, prints, checks and lists itself."""
