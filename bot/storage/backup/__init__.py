"""Whole databases: checking, backing up, restoring and transferring them."""
