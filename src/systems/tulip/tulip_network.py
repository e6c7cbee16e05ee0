"""A network and its current scope, as Tulip holds them. A scope is a subgraph, and shares the network's properties."""

import csv
import sys
from bisect import bisect_left

from assay_inva import attributes_of
from tulip import tlp

PROPERTIES = {"number": "getDoubleProperty", "boolean": "getBooleanProperty", "string": "getStringProperty"}
PARSERS = {"number": float, "boolean": "true".__eq__, "string": str}

csv.field_size_limit(sys.maxsize)


def read_rows(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


class Exploration:
    def __init__(self, request):
        # Every edge of Tulip's has a direction, which its algorithms can be told to ignore.
        self.directed = request["network"]["directed"]
        self.network = self.scope = tlp.newGraph()
        self.lost_nodes = False
        rows = read_rows(request["nodesPath"])
        nodes = self.network.addNodes(len(rows))
        self.nodes = {int(row[0]): node for row, node in zip(rows, nodes)}
        self.ids = {node.id: name for name, node in self.nodes.items()}
        self._fill(nodes, rows, attributes_of(request, "nodes"), 1)
        rows = read_rows(request["linksPath"])
        edges = (
            self.network.addEdges([(self.nodes[int(row[0])], self.nodes[int(row[1])]) for row in rows]) if rows else []
        )
        self._fill(edges, rows, attributes_of(request, "links"), 2)

    def _fill(self, elements, rows, types, first):
        for column, (name, kind) in enumerate(types.items(), first):
            values, parse = getattr(self.network, PROPERTIES[kind])(name), PARSERS[kind]
            for element, row in zip(elements, rows):
                values[element] = parse(row[column])

    def base(self, request):
        if request["within"] == "network":
            self.scope = self.network
            for subgraph in self.network.subGraphs():
                self.network.delAllSubGraphs(subgraph)
        return self.scope

    def select(self, scope):
        self.scope = scope
        return {"nodeCount": scope.numberOfNodes(), "linkCount": scope.numberOfEdges()}

    def ends(self, request):
        return self.nodes[request["source"]], self.nodes[request["target"]]

    def link(self, request):
        return self.network.existEdge(*self.ends(request), self.directed)

    def write(self, element, row):
        for name, value in row.items():
            values = self.network[name]
            # JSON does not tell 1 from 1.0.
            values[element] = float(value) if isinstance(values, tlp.DoubleProperty) else value

    def table(self, of):
        return self.scope.nodes() if of == "nodes" else self.scope.edges()

    def sorted(self, of, attribute, ascending=True):
        values = self.network[attribute]
        return list((values.getSortedNodes if of == "nodes" else values.getSortedEdges)(self.scope, ascending))

    def passing(self, of, condition):
        """Tulip selects only by equality, so a threshold is looked up in the order that it sorts into."""
        values, value = self.network[condition["attribute"]], condition["value"]
        if condition["comparison"] == "=":
            return list((values.getNodesEqualTo if of == "nodes" else values.getEdgesEqualTo)(value, self.scope))
        ordered = self.sorted(of, condition["attribute"])
        cut = bisect_left(ordered, value, key=values.__getitem__)
        return ordered[:cut] if condition["comparison"] == "<" else ordered[cut:]

    def rows(self, of, elements):
        """Names nodes or edges, as an answer does."""
        if of == "nodes":
            return {"nodes": [self.ids[node.id] for node in elements]}
        ends = [self.network.ends(edge) for edge in elements]
        return {"sources": [self.ids[end.id] for end, _ in ends], "targets": [self.ids[end.id] for _, end in ends]}

    def per_node(self, values):
        nodes = self.scope.nodes()
        return {**self.rows("nodes", nodes), "values": [values[node] for node in nodes]}


def fresh(graph, kind):
    """An empty property, such as a "Double" one. On Tulip 6 it takes the place of the graph's last of that kind."""
    try:
        return getattr(tlp, f"{kind}Property")(graph)
    except TypeError:
        # Tulip 6 has no property without a name.
        name = f"assay {kind}"
        if graph.existLocalProperty(name):
            graph.delLocalProperty(name)
        return getattr(graph, f"getLocal{kind}Property")(name)


def apply(graph, method, plugin, result, parameters=None):
    """Runs a plug-in, with its defaults for whatever is not given, and returns the property that it filled."""
    defaults, given = tlp.getDefaultPluginParameters(plugin, graph), parameters or {}
    # Tulip ignores a parameter that it does not know, and releases rename them.
    if unknown := given.keys() - defaults.keys():
        raise KeyError(f"{plugin} has no parameter {sorted(unknown)}, only {sorted(defaults)}")
    succeeded, message = method(plugin, result, {**defaults, **given})
    if not succeeded:
        raise RuntimeError(f"{plugin}: {message}")
    return result


def measure(graph, plugin, parameters=None):
    return apply(graph, graph.applyDoubleAlgorithm, plugin, fresh(graph, "Double"), parameters)
