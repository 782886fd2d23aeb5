"""What an operator sees: configuration, logs and metrics."""
