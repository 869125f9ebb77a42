"""The static ground: its triangles, their index and their surfaces."""
