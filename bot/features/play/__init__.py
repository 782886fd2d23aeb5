"""Starting, resuming and sharing games, and the main menu."""
