"""The bundled sheets. Each is a module whose docstring is its title and that has `write(sheet)`."""
