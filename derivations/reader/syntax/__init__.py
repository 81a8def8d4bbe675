"""TeX tokens to chains of relations, and each side to a tree that knows nothing of meaning."""
