"""Runs each command at a usual size and at ten times that."""
