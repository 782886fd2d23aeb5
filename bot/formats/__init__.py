"""Reads files: it decodes them, recognises their format, and reads the map formats that belong to no one game."""

NEIGHBOURS = "neighbours"  # an adjacency list in which a line's place is its cave's number
MAP_FORMATS = ("rooms", "caves", "grid", "adjacency", "trizbort", NEIGHBOURS)
