"""A Screen as the parts of a Discord message."""
