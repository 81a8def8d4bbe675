import math
import re
from itertools import combinations

import pytest

from render import (
    Axis,
    Curve,
    Document,
    Edge,
    Figure,
    Graph,
    Node,
    Panel,
    Plot,
    Renderer,
    RenderError,
)
from render.embedded.typesetter import Typesetter
from render.figures.axes import Scale, scales
from render.figures.canvas import Box, Canvas
from render.figures.graphs import draw_graph
from render.figures.plots import _clipped, _defined_runs


class Recorder(Canvas):
    def __init__(self):
        super().__init__(Typesetter())
        self.nodes, self.lines, self.edge_labels = [], [], []

    def disc(self, centre, size, *style):
        self.nodes.append(Box(centre, size))
        super().disc(centre, size, *style)

    def line(self, places, *style):
        self.lines.append(places)

    def label(self, text, centre, *, backed=False):
        if backed:
            self.edge_labels.append(Box(centre, self.sizes([text])[0]))


@pytest.mark.parametrize("name", ["block", "blocks", "network"])
def test_nothing_in_a_graph_overlaps(sheet, name):
    [graph] = [b.content for b in sheet.blocks if isinstance(b, Figure) and b.name == name]
    canvas = Recorder()
    draw_graph(graph, canvas)
    assert (len(canvas.nodes), len(canvas.lines)) == (len(graph.nodes), len(graph.edges))
    assert len(canvas.edge_labels) == sum(bool(edge.label) for edge in graph.edges)
    assert not any(a.meets(b, 2) for a, b in combinations(canvas.nodes + canvas.edge_labels, 2))
    places = [place for line in canvas.lines for place in line]
    assert all(abs(p - node.centre) > node.size.imag / 2 for p in places for node in canvas.nodes)
    assert canvas.finished().width < 480


def test_cycles_and_lone_nodes_are_drawn_apart():
    nodes = tuple(Node(name, name) for name in "abcde")
    canvas = Recorder()
    draw_graph(Graph(nodes, tuple(Edge(*pair) for pair in ("ab", "ba", "bc", "ca"))), canvas)
    assert not any(a.meets(b) for a, b in combinations(canvas.nodes, 2))
    middles = [line[len(line) // 2] for line in canvas.lines]
    assert min(abs(a - b) for a, b in combinations(middles, 2)) > 6


def test_curves_are_cut_at_gaps_and_limits():
    assert _defined_runs([0, 1, 2], [5, math.nan, 7]) == [[(0, 5)], [(2, 7)]]
    parts = _clipped([(0, 0), (1, 2), (2, 0)], Scale(0, 2, ()), Scale(0, 1, ()))
    assert parts == [[(0, 0), (0.5, 1)], [(1.5, 1), (2, 0)]]


@pytest.mark.parametrize(
    ("limits", "ticks"),
    [
        ((0, 1), "0 0.2 0.4 0.6 0.8 1"),
        ((-3.3, 4), "-2 0 2 4"),
        ((0.1, 0.35), "0.1 0.15 0.2 0.25 0.3 0.35"),
    ],
)
def test_ticks_are_round(limits, ticks):
    x, _ = scales(Panel((), Axis(limits=limits)), 200 + 100j)
    assert [text[0].latex for _, text in x.ticks] == ticks.split()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (Graph((Node("a", "a"),), (Edge("a", "b"),)), "the node 'b', which does not exist"),
        (Plot((Panel((Curve([1, 2], [1]),)),)), "2 values of x and 1 of y"),
        (Plot((Panel((), Axis(limits=(1, 1))),)), "cannot run from 1 to 1"),
    ],
)
def test_a_bad_figure_is_named(content, cause):
    with pytest.raises(RenderError, match=f"figure 'mine': .*{re.escape(cause)}"):
        Renderer().article(Document("T", (Figure("mine", content),)), "t")
