"""Rigid bodies: motion, collision and the contact solver."""
