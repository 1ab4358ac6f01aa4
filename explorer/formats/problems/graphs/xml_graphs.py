"""Graphs in XML: GraphML, and the search graphs of AIspace."""

import re
from typing import Any

from explorer.errors import shorten
from explorer.formats.problems.attributes.attributed import AttributedGraph, Edge, build_network
from explorer.formats.problems.attributes.directions import Convention
from explorer.formats.text.left_out import leave_out_names
from explorer.formats.text.source import Source
from explorer.formats.text.xml_tree import Element, read_xml
from explorer.problems.graphs.network import Network

_STRUCTURE = ("id", "source", "target", "sourceport", "targetport", "directed")
_SERIAL_ID = re.compile(r"n\d+(::n\d+)*")  # as igraph and yEd make them


def _needed(source: Source, element: Element, fields: dict[str, str], name: str) -> str:
    if name not in fields:
        raise source.error(f"this {element.tag} has no {name}", element.line)
    return fields[name]


def _drawn_label(element: Element) -> dict[str, str]:
    """yEd keeps the text on a node or an edge inside the description of its shape."""
    shapes = (shape for item in element.all("data") for shape in item.children)
    texts = [label.text for shape in shapes for label in shape.all(f"{element.tag}label") if label.text]
    return {"label": " ".join(texts)} if texts else {}


def _inline(edge: Element) -> dict[str, str]:
    """Some editors write an edge's data as attributes of its tag."""
    return {name: value for name, value in edge.attributes.items() if name not in _STRUCTURE}


def _only_graph(source: Source, root: Element) -> Element:
    if len(graphs := list(root.all("graph"))) != 1:
        raise source.error(f"expected one <graph>, but found {len(graphs)}")
    return graphs[0]


def _leave_out_others(source: Source, parents: list[Element], *tags: str) -> None:
    others = dict.fromkeys(child.tag for parent in parents for child in parent.children if child.tag not in tags)
    leave_out_names(source, "element", others)


def _graphml(source: Source, root: Element) -> Network:
    names, defaults = dict[Any, str](), {kind: dict[str, str]() for kind in ("node", "edge", "graph")}
    for key in root.all("key"):
        name = names[key.attributes.get("id")] = key.attributes.get("attr.name", key.attributes.get("id", ""))
        for kind in defaults:
            if key.attributes.get("for", "all") in (kind, "all") and (default := next(key.all("default"), None)):
                defaults[kind][name] = default.text

    def data(element: Element) -> dict[str, str]:
        given = [(item.attributes.get("key", ""), item.text) for item in element.all("data")]
        if len(given) > 1 and len(dict(given)) < len(set(given)):
            raise source.error(f"this {element.tag} has two different values for one key", element.line)
        return (
            defaults[element.tag] | _drawn_label(element) | {names.get(key, key): text for key, text in given if text}
        )

    graphs, nodes, edges = [_only_graph(source, root)], dict[str, Any](), list[Edge]()
    for graph in graphs:  # grows by the graphs nested in nodes and edges
        undirected = graph.attributes.get("edgedefault", "").lower() == "undirected"
        for item in graph.children:
            if item.tag == "node":
                if (name := _needed(source, item, item.attributes, "id")) in nodes:
                    raise source.error(f'two nodes are named "{shorten(name)}"', item.line)
                nodes[name] = data(item)
                graphs += item.all("graph")
            elif item.tag == "edge":
                tail, head = (_needed(source, item, item.attributes, end) for end in ("source", "target"))
                says_two_way = item.attributes.get("directed", str(not undirected)).lower() in ("false", "0")
                two_way = says_two_way or (source.undirected and not undirected)
                edges.append(Edge(tail, head, _inline(item) | data(item), two_way, item.line))
                graphs += item.all("graph")
            elif item.tag == "hyperedge":
                raise source.error("hyperedges cannot be searched", item.line)
    _leave_out_others(source, graphs, "node", "edge", "data", "desc")
    _leave_out_others(source, [root], "key", "graph", "data", "desc")
    goals = [name for name, given in nodes.items() if given.pop("is_goal", "").lower() in ("true", "1")]
    convention = Convention(stated="edgedefault" in graphs[0].attributes, trusted=["directed"])
    serial = all(map(_SERIAL_ID.fullmatch, nodes))
    of_graph = data(graphs[0])
    start = of_graph.pop("start", None)
    leave_out_names(source, "graph attribute", of_graph)
    return build_network(source, AttributedGraph(nodes, edges, convention, start, goals, ids_are_serial=serial))


def _aispace(source: Source, graph: Element) -> Network:
    names, nodes, roles, edges = {}, dict[str, Any](), dict[str, str](), []
    for node in graph.all("node"):
        fields = {child.tag: child.text for child in node.children}
        name, index = _needed(source, node, fields, "name"), _needed(source, node, fields, "index")
        if name in nodes or index in names:
            raise source.error(f'two nodes have the name "{shorten(name)}" or the index {shorten(index)}', node.line)
        names[index], roles[name] = name, fields.get("type", "").upper()
        nodes[name] = {"x": fields.get("xpos"), "y": fields.get("ypos")}
        nodes[name] |= {"h": fields["heuristicvalue"]} if "heuristicvalue" in fields else {}
    for edge in graph.all("edge"):
        fields = {child.tag: child.text for child in edge.children}
        ends = [_needed(source, edge, fields, end) for end in ("startindex", "endindex")]
        if strays := [index for index in ends if index not in names]:
            raise source.error(f"no node has the index {shorten(strays[0])}", edge.line)
        cost = _needed(source, edge, fields, "cost")
        edges.append(Edge(names[ends[0]], names[ends[1]], {"cost": cost}, source.undirected, edge.line))
    _leave_out_others(source, [graph], "node", "edge")
    starts = [name for name, role in roles.items() if role == "START"]
    goals = [name for name, role in roles.items() if role == "GOAL"]
    start = starts[0] if len(starts) == 1 else None
    network = build_network(source, AttributedGraph(nodes, edges, start=start, goals=goals))
    if network.positions is not None:
        network.positions[:, 1] *= -1  # from screen coordinates
    return network


def read_xml_graph(source: Source) -> Network:
    root = read_xml(source)
    if root.tag == "graphml":
        return _graphml(source, root)
    if root.tag == "search" and any(root.all("graph")):
        return _aispace(source, _only_graph(source, root))
    raise source.error(f"expected GraphML or an AIspace search graph, but the root is <{shorten(root.tag)}>", root.line)
