"""The measurements behind docs/validation.md. The tests and `python tools/dev.py validate` both run them."""
