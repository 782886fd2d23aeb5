"""Holds what an operator sees of the bot: its configuration, its logs and its metrics."""
