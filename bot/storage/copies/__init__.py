"""Whole databases: checking, backing up, restoring and moving them."""
