"""The Discord front end. Each cog reads a command's options, calls the host, and sends the answer."""
