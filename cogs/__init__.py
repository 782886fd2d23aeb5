"""Slash commands and buttons: read the options, call the host, send the answer."""
