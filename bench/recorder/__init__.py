"""Benchmarks of `updraft record`. Run `python3 -m recorder --help` in bench/."""
