"""A vehicle's sound in Blender: speakers on the chassis that play packed audio."""
