"""`/report`: how a server's members fared in a quest."""
