"""Reports to a quest's managers how their server's members fared in it."""
