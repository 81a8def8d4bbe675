"""How much evidence it takes to call a refuted step wrong."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, get_args

Proof = Literal["nothing", "record", "repair", "firm repair", "plain repair", "sign", "impossible"]
"""A "record" is a repair, or else a section whose other steps have all been understood."""
PLAIN_REPAIRS = ("sign", "factor", "operator", "direction")
"""No unread constraint explains why a step should hold both with and without one of these."""
_LOOSE_REPAIRS = ("term", "name", "function", "condition")
"""These can as well undo a fact that was not read."""
_ORDER: tuple[Proof, ...] = get_args(Proof)


@dataclass(frozen=True)
class Doubt:
    """What must be found before a step is called wrong, and what to say if it is not."""

    needs: Proof = "nothing"
    reason: str = ""
    without: frozenset[str] = frozenset()
    """Kinds of repair that would show nothing."""

    def is_met(self, repair: str | None) -> bool:
        if repair in self.without:
            return False
        if self.needs in ("record", "repair", "firm repair"):
            is_firm = repair not in _LOOSE_REPAIRS
            return repair is not None and (self.needs != "firm repair" or is_firm)
        if self.needs == "sign":
            return repair in ("sign", "operator")
        return self.needs == "nothing" or (self.needs == "plain repair" and repair in PLAIN_REPAIRS)

    def eased(self) -> Doubt:
        """With other evidence in hand, a repair of the next looser kind is enough."""
        place = _ORDER.index(self.needs) - (self.needs == "repair")
        return (
            self if self.needs == "impossible" else replace(self, needs=_ORDER[max(place - 1, 0)])
        )


def gravest(*doubts: Doubt) -> Doubt:
    worst = max((Doubt(), *doubts), key=lambda doubt: _ORDER.index(doubt.needs))
    return replace(worst, without=frozenset().union(*(doubt.without for doubt in doubts)))


def shown(key: str) -> str:
    return "$" + key.replace("•", "i") + "$"
