"""The rules machinery: orders and their reader, state, calendar, hooks, views and the record."""
