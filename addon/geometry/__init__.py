"""Geometry without Blender: arrays in, arrays out."""
