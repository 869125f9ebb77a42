"""Turns a model into a rig, and back."""
