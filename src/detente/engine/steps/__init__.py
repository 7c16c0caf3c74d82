"""The steps of a year: what each asks of the seats, and how it is settled."""
