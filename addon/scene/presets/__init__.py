"""Presets: a vehicle's settings as a file, and those settings carried over to another vehicle."""
