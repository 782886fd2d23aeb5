"""Holds all that players and admins can do. Each folder is one feature, with its screens and its SQL."""
