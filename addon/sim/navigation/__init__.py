"""Navigation meshes, paths and walking agents. None of it is part of the simulator's step or its compile."""
