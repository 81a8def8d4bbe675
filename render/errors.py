"""The one error that rendering raises."""


class RenderError(Exception):
    """A document cannot be typeset. The message names the place and the cause."""
