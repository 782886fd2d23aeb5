"""Lets a server's admins choose its settings."""
