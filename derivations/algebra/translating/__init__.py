"""From terms to the normal form."""
