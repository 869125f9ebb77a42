"""Directs a vehicle: marks, a target to follow, jumps, drifts and stunts. It only ever sets the intent."""
