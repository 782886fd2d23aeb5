"""Reading files: decoding them, recognising their format, and the map formats that belong to no one game."""

MAP_FORMATS = ("rooms", "caves", "grid", "adjacency", "trizbort")
