"""The judges of scripts/audit.py. They share no code with gegen, and see only its JSON.

A module here that has a list AUDITS adds those to the audit. The other modules are their tools.
"""
