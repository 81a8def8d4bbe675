"""The search for the sign of a polynomial."""
