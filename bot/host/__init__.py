"""What a player or an admin can do. Front ends call in with an Action and get a Screen back."""
