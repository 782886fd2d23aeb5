"""What a server's admins choose for it, and what players choose for themselves."""
