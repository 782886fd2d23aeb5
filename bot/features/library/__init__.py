"""A server's maps: checking, uploading, listing and managing them."""
