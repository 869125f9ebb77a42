"""Panels, menus, overlays and gizmos."""
