"""Reasons from what a hunter has seen, for hints, reviews, the map and fair deals."""
