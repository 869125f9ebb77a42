"""Operators. Each is thin: poll, call the API, report."""
