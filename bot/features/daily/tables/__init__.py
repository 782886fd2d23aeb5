"""Holds the SQL for the daily hunt."""
