"""Hosts text adventures on Discord. docs/architecture.md says where to start reading."""
