"""Run a repaired notebook so that one bad cell costs only itself.

`runner` sends cells to an interpreter: a real `kernel` or, in grading, a process from `sandbox`.
"""
