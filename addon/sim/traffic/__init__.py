"""Drivers that mind each other: traffic, races and chases. It is no part of the step, and compiles apart."""
