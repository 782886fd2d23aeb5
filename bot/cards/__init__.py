"""A Screen as a Discord message."""
