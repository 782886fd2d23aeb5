"""Holds rules that more than one game uses. Like `bot.engine`, they are public."""
