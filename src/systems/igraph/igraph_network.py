"""A network and its current scope, as igraph holds them. Vertices are in the order of their attribute `id`."""

from bisect import bisect_left
from itertools import chain

import igraph
import numpy as np
from assay_columns import read_network


class Exploration:
    def __init__(self, request):
        ids, ends, nodes, links = read_network(request)
        edges = np.column_stack(ends) if len(ends[0]) else None
        self.network = igraph.Graph(n=len(ids), edges=edges, directed=request["network"]["directed"])
        for sequence, columns in [(self.network.vs, {"id": ids, **nodes}), (self.network.es, links)]:
            for name, column in columns.items():
                sequence[name] = column.tolist()
        self.scope = self.network

    def base(self, request):
        return self.network if request["within"] == "network" else self.scope

    def select(self, scope):
        self.scope = scope
        return {"nodeCount": scope.vcount(), "linkCount": scope.ecount()}

    @property
    def graphs(self):
        """Those that an edit must change, since a subgraph is a copy."""
        return [self.network] if self.scope is self.network else [self.network, self.scope]


def vertex(graph, node):
    return bisect_left(graph.vs, node, key=lambda each: each["id"])


def ends(graph, request):
    return vertex(graph, request["source"]), vertex(graph, request["target"])


def table(graph, of):
    return graph.vs if of == "nodes" else graph.es


def passing(sequence, condition):
    suffix = {"<": "lt", ">=": "ge", "=": "eq"}[condition["comparison"]]
    return sequence.select(**{f"{condition['attribute']}_{suffix}": condition["value"]})


def rows(graph, of, indices=None):
    """Names all vertices or edges, or some by their indices, as an answer does."""
    if of == "nodes":
        return {"nodes": (graph.vs if indices is None else graph.vs[indices])["id"]}
    pairs = graph.get_edgelist() if indices is None else (edge.tuple for edge in graph.es[indices])
    sources, targets = np.array(graph.vs["id"])[np.fromiter(chain.from_iterable(pairs), int).reshape(-1, 2).T]
    return {"sources": sources, "targets": targets}
