"""Where cameras stand and look, from a vehicle's motion.

An operator films any number of samples at a call and remembers where it was, so a live drive, which gives it
one at a time, and a bake, which gives it all at once, share every line.
"""
