"""The server's HTTP side: the JSON API and the pages. It translates, and holds no rules."""
