"""The AI driver: it plans a line and a speed along a route, and follows them through the intent."""
