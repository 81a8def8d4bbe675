"""Functions of scalars in the normal form."""
