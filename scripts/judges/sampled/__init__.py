"""Judges of the error bars of sampled numbers."""
