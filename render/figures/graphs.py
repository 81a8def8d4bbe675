"""Directed graphs, from left to right.

fast-sugiyama assigns layers and orders them. A parameter with one consumer hangs beneath it,
and an edge that would cross a node bends around it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from render.document import Edge, Graph, Math, Node
from render.errors import RenderError
from render.figures.canvas import INK, PALETTE, Box, Canvas, Place

_WIDTH = 440.0
_NODE = 23.0
_FILLS = {"input": "#dcebf5", "parameter": "#f3f3f3", "hidden": "#ffffff", "output": "#d9f0e6"}
_SAMPLES = 48


def draw_graph(graph: Graph, canvas: Canvas) -> None:
    _check(graph)
    labels = [node.label for node in graph.nodes] + [edge.label for edge in graph.edges]
    canvas.sizes((Math(label),) for label in labels)
    sizes = {}
    for node in graph.nodes:
        [size] = canvas.sizes([(Math(node.label),)])
        sizes[node.name] = complex(max(_NODE, size.real + 8), max(_NODE, size.imag + 8))
    boxes = {name: Box(place, sizes[name]) for name, place in _places(graph, sizes).items()}
    paths: list[list[Place]] = []
    for edge in graph.edges:
        paths.append(_route(edge, boxes, paths))
        _draw_arrow(canvas, paths[-1], emphasised=edge.emphasised)
    for node in graph.nodes:
        box = boxes[node.name]
        radius = 3 if node.kind == "parameter" else box.size.imag / 2
        canvas.disc(box.centre, box.size, _FILLS[node.kind], INK, radius)
        canvas.label((Math(node.label),), box.centre)
    _draw_edge_labels(canvas, graph.edges, paths, list(boxes.values()))


def _check(graph: Graph) -> None:
    names = Counter(node.name for node in graph.nodes)
    if not names:
        raise RenderError("a graph needs a node")
    for name, count in names.items():
        if count > 1:
            raise RenderError(f"two nodes are named {name!r}")
    for edge in graph.edges:
        for name in (edge.source, edge.target):
            if name not in names:
                raise RenderError(f"an edge names the node {name!r}, which does not exist")
        if edge.source == edge.target:
            raise RenderError(f"the edge from {edge.source!r} to itself cannot be drawn")


def _places(graph: Graph, sizes: dict[str, complex]) -> dict[str, Place]:
    degrees = Counter(name for edge in graph.edges for name in (edge.source, edge.target))
    leaves = {n.name for n in graph.nodes if n.kind == "parameter" and degrees[n.name] == 1}
    hanging = {edge.source: edge.target for edge in graph.edges if edge.source in leaves}
    layers = _layers([node for node in graph.nodes if node.name not in hanging], graph.edges)
    if any(len(layer) > 1 and set(layer) & set(hanging.values()) for layer in layers):
        # There is no room beneath a node that shares its layer.
        hanging, layers = {}, _layers(graph.nodes, graph.edges)
    beneath = {name: [leaf for leaf in hanging if hanging[leaf] == name] for name in sizes}
    leaf_step = max((sizes[leaf].real for leaf in hanging), default=0) + 5
    is_labelled = any(edge.label and not edge.emphasised for edge in graph.edges)
    is_dense = is_labelled and max(map(len, layers)) > 1
    widths = [max(sizes[name].real for name in layer) for layer in layers]
    spare = (_WIDTH - sum(widths)) / max(len(layers) - 1, 1)
    gap = min(max(spare, 30 if is_labelled else 13), 150 if is_dense else 42)
    row_step = max(size.imag for size in sizes.values()) + (36 if is_dense else 18)
    places: dict[str, Place] = {}
    x = leaves_end = -_WIDTH
    for layer, width in zip(layers, widths, strict=True):
        spread = len(beneath[layer[0]]) * leaf_step
        x = max(x + gap + width / 2, leaves_end + spread / 2)
        leaves_end = x + spread / 2 if spread else leaves_end
        for row, name in enumerate(layer):
            places[name] = complex(x, (row - (len(layer) - 1) / 2) * row_step)
            for index, leaf in enumerate(beneath[name]):
                across = (index - (len(beneath[name]) - 1) / 2) * leaf_step
                places[leaf] = places[name] + complex(across, 48)
        x += width / 2
    return places


def _layers(nodes: Sequence[Node], edges: Sequence[Edge]) -> list[list[str]]:
    """The names in each layer, from the top down."""
    from fast_sugiyama import from_edges

    # Integer ids keep the layout the same from run to run.
    ids = {node.name: index for index, node in enumerate(nodes)}
    pairs = sorted(
        {(ids[e.source], ids[e.target]) for e in edges if e.source in ids and e.target in ids}
    )
    ranks = {index: (0, len(nodes), 0.0) for index in ids.values()}
    components = [dict(each[0]) for each in from_edges(pairs)] if pairs else []
    for positions in components:
        levels = sorted({y for _, y in positions.values()}, reverse=True)
        members = [index for index in positions if index in ranks]
        for index in members:
            across, level = positions[index]
            ranks[index] = (levels.index(level), min(members), across)
    depths = sorted({rank[0] for rank in ranks.values()})
    layers = [
        sorted((index for index in ranks if ranks[index][0] == depth), key=ranks.__getitem__)
        for depth in depths
    ]
    # The author's order wins wherever it costs no extra crossing.
    as_given = [sorted(layer) for layer in layers]
    if _crossings(as_given, pairs) <= _crossings(layers, pairs):
        layers = as_given
    return [[nodes[index].name for index in layer] for layer in layers]


def _crossings(layers: list[list[int]], pairs: list[tuple[int, int]]) -> int:
    count = 0
    for left, right in pairwise(layers):
        spans = [(left.index(a), right.index(b)) for a, b in pairs if a in left and b in right]
        count += sum(a < c and b > d for a, b in spans for c, d in spans)
    return count


def _route(edge: Edge, boxes: dict[str, Box], taken: list[list[Place]]) -> list[Place]:
    """The flattest arc that clears the other nodes and lies on no earlier edge."""
    source, target = boxes[edge.source], boxes[edge.target]
    others = [box for box in boxes.values() if box not in (source, target)]
    start, end = source.centre, target.centre
    upwards = -1j * (end - start) / abs(end - start) * (1 if end.real >= start.real else -1)

    def arc(height: float) -> list[Place]:
        near, far = (start + (end - start) * t + upwards * height * 4 / 3 for t in (0.15, 0.85))
        return [
            (1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * near + t * far) + t**3 * end
            for t in (step / _SAMPLES for step in range(_SAMPLES + 1))
        ]

    def clashes(path: list[Place]) -> int:
        middle = path[len(path) // 2]
        repeats = sum(
            abs(middle - other[len(other) // 2]) < 6
            and min(abs(other[0] - start), abs(other[0] - end)) < 1.5 * _NODE
            for other in taken
        )
        return repeats + sum(_distance(box, place) < 6 for box in others for place in path)

    best: tuple[int, list[Place]] | None = None
    for height in (0, 28, -28, 42, -42, 58, -58, 80, -80):
        path = arc(height)
        count = clashes(path)
        if best is None or count < best[0]:
            best = (count, path)
        if not count:
            break
    assert best is not None
    return _trimmed(_trimmed(best[1], target)[::-1], source)[::-1]


def _distance(box: Box, place: Place) -> float:
    """From the outline of a node, taken as a rectangle with round ends."""
    offset = place - box.centre
    across = max(abs(offset.real) - (box.size.real - box.size.imag) / 2, 0)
    return abs(complex(across, offset.imag)) - box.size.imag / 2


def _trimmed(path: list[Place], box: Box) -> list[Place]:
    """The path, ending just outside the node."""
    outside = [place for place in path if _distance(box, place) > 0.8]
    last, inner = outside[-1], path[len(outside)]
    for _ in range(8):
        middle = (last + inner) / 2
        last, inner = (middle, inner) if _distance(box, middle) > 0.8 else (last, middle)
    return [*outside, last]


def _draw_arrow(canvas: Canvas, path: list[Place], *, emphasised: bool) -> None:
    colour, width = (PALETTE[1], 1.2) if emphasised else (INK, 0.6)
    tip = path[-1]
    shaft = [place for place in path if abs(place - tip) > 5] or path[:1]
    heading = (tip - shaft[-1]) / abs(tip - shaft[-1])
    canvas.line([*shaft, tip - 4 * heading], colour, width)
    head = [tip - heading * offset for offset in (0, 5.5 + 2.3j, 4.3, 5.5 - 2.3j)]
    canvas.area(head, colour)


def _draw_edge_labels(
    canvas: Canvas, edges: Sequence[Edge], paths: list[list[Place]], obstacles: list[Box]
) -> None:
    """Each label sits on its edge, as far from the other edges as it can, up to a point."""
    import numpy as np

    for edge, path in zip(edges, paths, strict=True):
        if not edge.label:
            continue
        [size] = canvas.sizes([(Math(edge.label),)])
        ink = [place for other in paths if other is not path for place in other]
        offsets = np.subtract.outer(path, [*ink, path[0], path[-1]])
        gaps = np.maximum(abs(offsets.real) - size.real / 2, abs(offsets.imag) - size.imag / 2)
        costs = [
            50 * sum(Box(place, size).meets(other, 6) for other in obstacles)
            - min(clearance, 8)
            + abs(index / len(path) - 0.5)
            for index, (place, clearance) in enumerate(zip(path, gaps.min(axis=1), strict=True))
        ]
        centre = path[costs.index(min(costs))]
        obstacles.append(Box(centre, size))
        canvas.label((Math(edge.label),), centre, backed=True)
