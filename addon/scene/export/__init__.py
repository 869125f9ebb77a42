"""Writes a shot to other programs' files.

Blender's exporters never see the rig. The evaluated motion is sampled (`sampling`), reduced to plain nodes
(`nodes`), and built in a scene of its own (`staging`, `skinning`), which they write (`formats`).
"""
