"""Wheeled vehicles: suspension, tyres, steering and drive."""
