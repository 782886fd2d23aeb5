"""Party play: ways for a group to choose a game's next action. No game knows of it."""
