"""Judges of what a group costs: `align` and `leap`, and `lowdegree` on the hypercube."""
