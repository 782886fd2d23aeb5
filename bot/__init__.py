"""Hosts text adventures on Discord. docs/developers/architecture.md says where to start reading."""
