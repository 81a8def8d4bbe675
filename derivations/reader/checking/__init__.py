"""Decides what each relation is, has the judge decide the claims, and finds repairs."""
