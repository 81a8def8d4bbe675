"""Decisions that both engines share: rows, columns, frames and numbers."""
