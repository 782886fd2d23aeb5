"""Provides the tools that every game shares, such as the map, the log and hints. None of them plays a turn."""
