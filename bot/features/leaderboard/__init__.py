"""Who leads in a server. Only unaided solo games on the default maps rank."""
