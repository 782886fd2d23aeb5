"""Lamplighter: a Discord bot that hosts text adventures."""
