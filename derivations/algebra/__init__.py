"""Symbolic proof, by a normal form in which equal things look alike. See docs/proofs.md."""

from derivations.algebra.prover import SignName, prove, sign_of

__all__ = ["SignName", "prove", "sign_of"]
