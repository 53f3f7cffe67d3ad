"""The judges of `gegen curve`. They share the joint law of the label and the index, in `joint`."""
