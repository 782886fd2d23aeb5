"""Checks, backs up, restores and transfers whole databases."""
