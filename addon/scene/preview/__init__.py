"""What the viewport preview shows, as arrays of lines and labels in world metres."""
