"""The Intimate league's rules, with no database and no clock. docs/league.md numbers them as the comments here do."""
