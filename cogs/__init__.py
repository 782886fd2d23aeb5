"""Declares the slash commands. Each cog reads a command's options, and hands them to the host."""
