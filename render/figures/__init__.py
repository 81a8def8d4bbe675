"""Plots and graphs, drawn once in Typst for every form."""
