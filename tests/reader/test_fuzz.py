"""Whatever is put together from the pieces of mathematics, the reader says something sensible."""

from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.reader import check_pieces
from derivations.reader.source import read_text

ATOMS = r"x y A \mathbf{w} x_i A_{ij} x^{(i)} n i 0 1 2 I \pi e \sigma f p \dots \text{const}"
FORMS = [
    "# + #", "# - #", "# #", "(#)", "#^T", "#^{#}", "#_{#}", "#'", "|#|", r"\|#\|", "#, #", "# / #",
    r"\frac{#}{#}", r"\sum_{#} #", r"\sum_{i=1}^{#} #", r"\int # d#", r"\nabla_{#} #", r"\log #",
    r"\frac{\partial #}{\partial #}", "f(#)", "p(# | #)", r"\mathbb{E}_{#}[#]", r"# \cdot #",
    r"\begin{pmatrix} # & # \end{pmatrix}", r"\mathcal{N}(#; #, #)", r"\max_{#} #", r"# \odot #",
    r"\mathrm{KL}(# \| #)", r"\begin{cases} # & # > # \end{cases}", r"\{#\}", "(#", r"# \\ #",
]  # fmt: skip
SENTENCES = [
    "$$ # = # $$", r"$$ # = # \leq # $$", r"$$ # \propto # $$", r"$$ # = # \iff # = # $$",
    r"Let $# \in \mathbb{R}^{#}$.", r"Let $# \sim #$.", r"where $# \in #$.", "Suppose $# > #$.",
    "Let $#$ be a symmetric $#$ matrix.", "$#$ has mean $#$ and variance $#$.", "$$ = # $$",
    "$#$ is independent of $#$.", "Setting it to zero gives $# = #$.", r"$# \perp #$",
]  # fmt: skip


def filled(forms, parts):
    def fill(form, texts):
        first, *rest = form.split("#")
        return first + "".join(text + tail for text, tail in zip(texts, rest, strict=False))

    return st.builds(fill, st.sampled_from(forms), st.tuples(*[parts] * 4))


formulas = st.recursive(st.sampled_from(ATOMS.split()), lambda f: filled(FORMS, f), max_leaves=8)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(filled(SENTENCES, formulas), max_size=3))
def test_the_reader_never_fails(sentences):
    for finding in check_pieces(read_text("\n".join(sentences), "notes.tex")):
        assert "checking it failed" not in finding.reason
