"""A network and its current scope: the topology in NetworKit, and the attributes in NumPy's columns beside it."""

import networkit as nk
import numpy as np
from assay_columns import read_network


def graph_of(sources, targets, size, directed, indexed=False):
    ends = sources.astype(np.uint64), targets.astype(np.uint64)
    return nk.GraphFromCoo(ends, n=size, directed=directed, edgesIndexed=indexed)


class Table:
    """Columns of one length, by name. A deleted row stays, and is no longer `alive`."""

    def __init__(self, columns):
        self.columns = {name: np.ascontiguousarray(column) for name, column in columns.items()}
        self.columns["alive"] = np.ones(len(next(iter(columns.values()))), bool)

    def __getitem__(self, name):
        return self.columns[name]

    def append(self, row):
        for name, value in {**row, "alive": True}.items():
            self.columns[name] = np.append(self[name], np.array([value], self[name].dtype))
        return len(self["alive"]) - 1


class Part:
    """A graph, and for each of its indices the node's row and its id, which ascend. A deleted node keeps its index.

    `among` is the rows of the links that a filter has left it, or None if it has all links between its nodes.
    """

    def __init__(self, graph, rows, ids, among=None):
        self.graph, self.rows, self.ids, self.among = graph, rows, ids, among
        self.links = None

    def index(self, node):
        return int(np.searchsorted(self.ids, node))

    def ends(self, request):
        return self.index(request["source"]), self.index(request["target"])

    def per_node(self, values):
        whole = self.graph.numberOfNodes() == len(self.ids)
        present = slice(None) if whole else list(self.graph.iterNodes())
        return {"nodes": self.ids[present], "values": np.asarray(values, dtype=float)[present]}

    def induced(self, members):
        graph = nk.graphtools.subgraphFromNodes(self.graph, members, compact=True)
        return Part(graph, self.rows[members], self.ids[members], self.among)


class Exploration:
    def __init__(self, request):
        ids, (sources, targets), nodes, links = read_network(request)
        self.nodes, self.links = Table({"id": ids, **nodes}), Table({"source": sources, "target": targets, **links})
        # Edges get their ids in the order of the file, so an edge's id is its row.
        graph = graph_of(sources, targets, len(ids), request["network"]["directed"], indexed=True)
        self.network = self.scope = Part(graph, np.arange(len(ids)), ids)

    def base(self, request):
        return self.network if request["within"] == "network" else self.scope

    def select(self, scope):
        self.scope = scope
        return {"nodeCount": scope.graph.numberOfNodes(), "linkCount": scope.graph.numberOfEdges()}

    def reshaped(self):
        """The parts that an edit of the topology must change, since a subgraph is a copy."""
        self.network.links = self.scope.links = None
        return [self.network] if self.scope is self.network else [self.network, self.scope]

    def table(self, of):
        return self.nodes if of == "nodes" else self.links

    def rows(self, of, part=None):
        """Those of a part in a table. The first operation that needs a part's links pays for finding them."""
        part = part or self.scope
        if of == "nodes":
            return part.rows[self.nodes["alive"][part.rows]]
        if part.links is None:
            inside = np.zeros(len(self.nodes["id"]), bool)
            inside[self.rows("nodes", part)] = True
            rows = np.arange(len(self.links["alive"])) if part.among is None else part.among
            sources, targets = self.links["source"][rows], self.links["target"][rows]
            part.links = rows[self.links["alive"][rows] & inside[sources] & inside[targets]]
        return part.links

    def link(self, request):
        return self.network.graph.edgeId(*self.network.ends(request))
