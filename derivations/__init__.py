"""Derive, check and typeset the mathematics of a machine-learning course."""
