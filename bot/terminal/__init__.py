"""The terminal front end, on the same host as Discord."""
