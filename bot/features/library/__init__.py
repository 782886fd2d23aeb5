"""Checks, uploads, lists and manages a server's maps."""
