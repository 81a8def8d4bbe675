import pytest

from derivations.reader.source import Boundary, Formula, Prose, Unreadable, read_text


@pytest.fixture
def outline():
    """A document in brief: prose as it is, $inline$, [display], <boundary> and !unreadable!."""

    def brief(piece):
        match piece:
            case Prose():
                return piece.text
            case Formula():
                latex = piece.latex.replace(" ", "")
                return f"[{latex}]" if piece.display else f"${latex}$"
            case Boundary():
                said = (piece.kind, piece.level, piece.role, piece.title)
                return "<" + " ".join(str(each) for each in said if each) + ">"
            case Unreadable():
                return f"!{piece.reason}!"
        return "{assume " + "".join(map(brief, piece.pieces)).strip() + "}"

    def read(text, name="notes.tex", preamble=()):
        return "".join(map(brief, read_text(text, str(name), preamble).pieces)).strip()

    return read
