"""Shows who leads in a server. Only solo games without a hint, a cheat or a chosen seed are ranked."""
