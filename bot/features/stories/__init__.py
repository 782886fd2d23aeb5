"""Shows a server's stories, finds others on IFDB, and adds them from the IF Archive."""
