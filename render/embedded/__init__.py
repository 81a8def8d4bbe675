"""PDF through Typst, which needs no TeX."""
