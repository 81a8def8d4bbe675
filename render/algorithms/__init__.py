"""Python functions as pseudocode."""
