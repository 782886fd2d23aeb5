"""Connects the host to Discord. It turns interactions into commands, and screens into messages."""
