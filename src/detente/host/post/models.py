"""The tables of addresses and the outbox."""
