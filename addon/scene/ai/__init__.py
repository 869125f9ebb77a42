"""The AI driver in the scene: what it follows, where it starts, and what its plan has to tell."""
