"""Holds the path of one turn, from a request to a screen. It knows no game, no feature and no front end."""
