"""From a draft and a scope to a claim with shapes, and the context to judge it in."""

from derivations.reader.shaping.gathering import Draft, View, gather
from derivations.reader.shaping.problem import Problem
from derivations.reader.shaping.settling import problems

__all__ = ["Draft", "Problem", "View", "gather", "problems"]
