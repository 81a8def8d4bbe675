"""A formula as a flat row of atoms, and the places between them where it may break."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from render.formula.tokens import CHANGED, group_end, join, skip_spaces, tokenize


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


_RELATIONS = {"=", "<", ">"} | _commands(
    "le leq ge geq ne neq approx equiv propto sim succ succeq prec preceq iff implies gets "
    "in notin subset subseteq to mapsto rightarrow leftarrow ll gg perp coloneqq "
    "Rightarrow Leftrightarrow land lor wedge vee"
)
_SIGNS = {"+", "-"} | _commands("pm mp")
_PRODUCTS = _commands("cdot times odot otimes circ")
_SEPARATORS = {",", ";"} | _commands("quad qquad")
_SPACES = {"\\,", "\\;", "\\:", "\\!", "\\ ", "~"}
_OPENERS = {"(", "[", "\\{"} | _commands("langle lVert lvert lfloor lceil")
_CLOSERS = {")", "]", "\\}"} | _commands("rangle rVert rvert rfloor rceil")
_BARS = {"|", "\\|"}
_SIZES = ("big", "Big", "bigg", "Bigg")
_FRACTIONS = _commands("frac dfrac tfrac binom")
_TWO_ARGUMENTS = _FRACTIONS | _commands("overset underset stackrel")
_ONE_ARGUMENT = _commands(
    "mathbf mathrm mathbb mathcal mathsf mathit mathfrak boldsymbol bar hat tilde vec dot ddot "
    "overline sqrt not"
)
_TALL = (r"\frac", r"\dfrac", r"\binom", r"\sum", r"\prod", r"\int", r"\begin")

# What surely starts a factor; d may be a differential.
_FACTOR = re.compile(
    r"[A-Za-ce-z0-9(\[]|\\(left|frac|sqrt|sum|prod|int|exp|log|operatorname|math(bf|bb|cal)"
    r"|boldsymbol|bar|hat|tilde|alpha|beta|lambda|mu|sigma|Sigma|phi|Phi)(?![A-Za-z])"
)

Kind = Literal["open", "close", "middle", "relation", "sign", "product", "separator", "ordinary"]


@dataclass(frozen=True)
class Atom:
    """A symbol with its arguments and scripts, and the space that follows it."""

    text: str
    kind: Kind
    changed: bool
    depth: int = 0
    span: tuple[int, int] | None = None
    r"""For ``\left``, ``\middle`` and ``\right``: where the pair opens and closes."""


@dataclass(frozen=True)
class Break:
    """A place before an atom. `sign` opens the next row when a product is split."""

    index: int
    penalty: float
    depth: int
    sign: str = ""


def atoms(latex: str) -> list[Atom]:
    found = _read(tokenize(latex.strip()), changed=False)
    depth, lefts, middles = 0, [], []
    for index, atom in enumerate(found):
        depth -= atom.kind == "close" and depth > 0
        found[index] = replace(atom, depth=depth)
        depth += atom.kind == "open"
        if atom.kind == "open" and atom.text.startswith(r"\left"):
            lefts.append(index)
        elif atom.kind == "middle" and lefts:
            middles.append((lefts[-1], index))
        elif atom.kind == "close" and atom.text.startswith(r"\right") and lefts:
            start = lefts.pop()
            for member in (start, index, *(at for left, at in middles if left == start)):
                found[member] = replace(found[member], span=(start, index))
    return found


def _read(tokens: Sequence[str], *, changed: bool) -> list[Atom]:
    found: list[Atom] = []
    open_bars: list[str] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        if token == CHANGED:
            start, index = skip_spaces(tokens, index + 1), group_end(tokens, index + 1)
            inner = tokens[start + 1 : index - 1] if tokens[start] == "{" else [tokens[start]]
            found += _read(inner, changed=True)
            continue
        end = _atom_end(tokens, index)
        text = "".join(tokens[index:end])
        if found and token in {" ", "^", "_", "'", r"\limits", *_SPACES}:
            found[-1] = replace(found[-1], text=join([found[-1].text, text]))
        elif token in _BARS:
            closes = open_bars[-1:] == [token]
            opens = not closes and token in tokens[end:]
            open_bars = open_bars[:-1] if closes else open_bars + [token] * opens
            found.append(
                Atom(text, "close" if closes else "open" if opens else "ordinary", changed)
            )
        else:
            found.append(Atom(text, _kind(token), changed))
        index = end
    return found


def _atom_end(tokens: Sequence[str], index: int) -> int:
    token = tokens[index]
    if token == "{":
        return group_end(tokens, index)
    if token == r"\begin":
        return group_end(tokens, group_end(tokens, index, r"\begin", r"\end"))
    end = index + 1
    if token in ("^", "_") and (start := skip_spaces(tokens, end)) < len(tokens):
        return _atom_end(tokens, start)
    if token in (r"\left", r"\right", r"\middle") or token[1:].rstrip("lrm") in _SIZES:
        return skip_spaces(tokens, end) + 1
    if token in (r"\sqrt", r"\operatorname") and tokens[end : end + 1] in (["["], ["*"]):
        end = group_end(tokens, end, "[", "]")
    for _ in range(2 if token in _TWO_ARGUMENTS else token in _ONE_ARGUMENT):
        end = group_end(tokens, end)
    # Groups that follow a command are taken as its arguments, since it may be the user's own.
    while token[1:].isalpha() and _kind(token) == "ordinary" and tokens[end : end + 1] == ["{"]:
        end = group_end(tokens, end)
    return end


def _kind(token: str) -> Kind:
    sized_side = token[-1] if token[1:-1] in _SIZES else ""
    if token == r"\left" or token in _OPENERS or sized_side == "l":
        return "open"
    if token == r"\right" or token in _CLOSERS or sized_side == "r":
        return "close"
    kinds: tuple[tuple[Kind, set[str] | frozenset[str]], ...] = (
        ("middle", {r"\middle"}),
        ("relation", _RELATIONS),
        ("sign", _SIGNS),
        ("product", _PRODUCTS),
        ("separator", _SEPARATORS),
    )
    return next((kind for kind, members in kinds if token in members), "ordinary")


def fraction_sides(atom: Atom) -> tuple[str, str, str] | None:
    """A fraction's numerator, its denominator, and what follows them."""
    tokens = tokenize(atom.text)
    if tokens[:2] != [r"\frac", "{"]:
        return None
    middle = group_end(tokens, 1)
    if tokens[middle] != "{":
        return None
    end = group_end(tokens, middle)
    return (
        "".join(tokens[2 : middle - 1]),
        "".join(tokens[middle + 1 : end - 1]),
        "".join(tokens[end:]),
    )


def breaks(row: Sequence[Atom]) -> list[Break]:
    """Where the row may break. A penalty of 1 is as bad as one more row."""
    found = []
    for index in range(1, len(row)):
        before, after = row[index - 1], row[index]
        if after.kind in ("close", "middle", "separator"):
            continue
        ends_operand = before.kind in ("ordinary", "close")
        sign = ""
        if before.kind == "separator":
            penalty = 0.0 if "quad" in before.text else 0.4
        elif not ends_operand:
            continue
        elif after.kind == "relation":
            penalty = 0.5 * bool(after.depth)  # P(a = 1, b = 2) breaks better at its comma.
        elif after.kind == "sign":
            penalty = 0.2
        elif after.kind == "product":
            penalty = 0.9
        elif _separates_factors(before, after):
            penalty, sign = 1.1, r"\times"
        elif before.text[-1].isdigit() and after.text[0] in "0123456789.":
            continue
        else:
            penalty = 6.0
        found.append(Break(index, penalty + 1.2 * after.depth, after.depth, sign))
    return found


def _separates_factors(before: Atom, after: Atom) -> bool:
    """Whether a times sign between the two keeps the meaning."""
    if not _FACTOR.match(after.text):
        return False
    is_derivative = r"\partial" in before.text or "{d" in before.text
    return before.kind == "close" or (before.text.startswith(r"\frac") and not is_derivative)


def written(row: Sequence[Atom], start: int, end: int, *, least_size: str = "Big") -> str:
    r"""The LaTeX of some atoms. A ``\left`` whose ``\right`` is not among them gets a size."""
    pieces = []
    for index in range(start, end):
        atom = row[index]
        if atom.span and (atom.span[0] < start or atom.span[1] >= end):
            atom = replace(atom, text=_sized(atom, row[atom.span[0] : atom.span[1]], least_size))
        pieces.append(atom)
    latex = join(
        f"{CHANGED}{{{join(atom.text for atom in group)}}}"
        if changed
        else join(atom.text for atom in group)
        for changed, group in groupby(pieces, key=lambda atom: atom.changed)
    )
    return re.sub(r"(?<!\\) $", "", latex)


def _sized(atom: Atom, enclosed: Sequence[Atom], least_size: str) -> str:
    is_tall = any(inner.text.startswith(_TALL) for inner in enclosed)
    side = {"open": "l", "close": "r"}.get(atom.kind, "")
    delimiter = "".join(tokenize(atom.text)[1:]).lstrip()
    if delimiter.startswith("."):
        return "{}" + delimiter[1:]
    size = "bigg" if is_tall else least_size
    return f"\\{size}{side}{delimiter}" if size else delimiter
