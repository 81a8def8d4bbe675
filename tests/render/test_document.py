import pytest

from render import Math, Ref, RenderError, Table, prose


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("", ()),
        ("let $x$ be", ("let ", Math("x"), " be")),
        (r"\$3 for $x\$$", ("$3 for ", Math(r"x\$"))),
        ("from $5 to $10", ("from $5 to $10",)),
        ("a lone $ sign", ("a lone $ sign",)),
        ("$a$$b$", (Math("a"), Math("b"))),
        (r"by \eqref{4a:bias}.", ("by ", Ref("4a:bias"), ".")),
    ],
)
def test_prose_finds_formulas_and_references(source, expected):
    assert prose(source) == expected


def test_a_ragged_table_names_its_row():
    with pytest.raises(RenderError, match="row 2 of a table has 1 cells"):
        Table(("a", "b"), (("1", "2"), ("3",)))
