"""One request's path, from an action to a screen. It knows no game, no feature and no front end."""
