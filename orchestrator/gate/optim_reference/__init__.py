"""The parts of reference_runner.py."""
