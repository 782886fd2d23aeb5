"""Starts and resumes solo games, and shows the main menu."""
