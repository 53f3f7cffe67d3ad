"""Judges of the commands whose answers are exact or certified."""
