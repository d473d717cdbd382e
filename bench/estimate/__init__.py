"""Checks `updraft estimate` against measured gains. Run `python3 -m estimate --help` in bench/."""
