"""Symbolic proof. Every term becomes a polynomial in indexed atoms, where equal things look alike."""

from derivations.algebra.prover import SignName, prove, sign_of

__all__ = ["SignName", "prove", "sign_of"]
