"""From hypotheses to claims."""
