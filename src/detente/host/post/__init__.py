"""Mail on the server."""
