"""Runs the pip-installed `skidpad` command in a Blender."""
