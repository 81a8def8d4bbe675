"""A document to judged steps."""
