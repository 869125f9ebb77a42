"""Engine, clutch, gearbox and differentials: a tree of shafts solved with the tyres."""
