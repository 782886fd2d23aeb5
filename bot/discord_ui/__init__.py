"""The Discord front end: interactions in, and screens out as messages."""
