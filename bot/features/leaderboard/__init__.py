"""Who leads in a server. Only unaided solo games rank."""
