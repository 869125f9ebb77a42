"""A vehicle's sound from its telemetry: arrays in, arrays out, with no Blender."""
