"""Derivatives, integrals and distributions in the normal form."""
