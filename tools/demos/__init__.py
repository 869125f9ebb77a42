"""Scenes for `python tools/dev.py demo NAME`.

Each module's `build()` fills the empty file, bakes it, marks six frames on the timeline for the contact
sheet, and returns the root of the vehicle to caption them by.
"""
