"""What players and admins can do beyond a turn. Each folder is one feature, with its routes and screens."""
