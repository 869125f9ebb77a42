"""Development tools. `python tools/dev.py --help` lists them."""
