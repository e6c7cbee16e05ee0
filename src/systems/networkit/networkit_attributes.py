"""INVA's filters, computations and comparisons. As in the paper, a library of tables does them beside NetworKit."""

import functools
import operator
from collections import Counter

import networkit as nk
import numpy as np
from networkit_inva import operations
from networkit_network import Part, graph_of

COMPARISONS = {"<": operator.lt, ">=": operator.ge, "=": operator.eq}
BY_NUMPY = {"numpy-columns": "NetworKit reaches attributes one value at a time, so they are NumPy's columns"}


def by_numpy(function):
    @functools.wraps(function)
    def disclosed(state, request):
        return {**(function(state, request) or {}), "conversions": BY_NUMPY}

    return operations.add(disclosed)


def passing(state, of, condition, part=None):
    rows = state.rows(of, part)
    return rows[COMPARISONS[condition["comparison"]](state.table(of)[condition["attribute"]][rows], condition["value"])]


def values(state, request, key="attribute"):
    return state.table(request["of"])[request[key]][state.rows(request["of"])]


def named(state, request, chosen=slice(None)):
    """Some of the scope's rows, as an answer names them."""
    rows, ids = state.rows(request["of"])[chosen], state.nodes["id"]
    if request["of"] == "nodes":
        return {"nodes": ids[rows]}
    return {"sources": ids[state.links["source"][rows]], "targets": ids[state.links["target"][rows]]}


@by_numpy
def scope_node_filter(state, request):
    base = state.base(request)
    members = np.searchsorted(base.rows, passing(state, "nodes", request["filter"], base))
    return state.select(base.induced(members.tolist()))


@by_numpy
def scope_link_filter(state, request):
    base = state.base(request)
    links = passing(state, "links", request["filter"], base)
    sources, targets = state.links["source"][links], state.links["target"][links]
    inside = np.zeros(len(state.nodes["id"]), bool)
    inside[sources] = inside[targets] = True
    rows, index = np.flatnonzero(inside), np.cumsum(inside) - 1
    graph = graph_of(index[sources], index[targets], len(rows), base.graph.isDirected())
    return state.select(Part(graph, rows, state.nodes["id"][rows], links))


@by_numpy
def update_nodes(state, request):
    graph = state.scope.graph
    sides = [True, False] if graph.isDirected() else [True]
    degrees = sum(np.array(nk.centrality.DegreeCentrality(graph, outDeg=out).run().scores()) for out in sides)
    state.nodes[request["attribute"]][state.scope.rows] = degrees


@by_numpy
def update_links(state, request):
    rows, at_ends = state.rows("links"), state.nodes[request["from"]]
    state.links[request["attribute"]][rows] = at_ends[state.links["source"][rows]] + at_ends[state.links["target"][rows]]


@by_numpy
def update_node(state, request):
    state.nodes[request["attribute"]][state.network.index(request["node"])] = request["value"]


@by_numpy
def update_link(state, request):
    state.links[request["attribute"]][state.link(request)] = request["value"]


@operations.add
def read_back(state, request):
    counts, summed = state.select(state.scope), request.get("sum")
    return {**counts, "value": float(values(state, summed).sum())} if summed else counts


@by_numpy
def custom_computation(state, request):
    return {**named(state, request), "values": values(state, request) * request["factor"] + request["offset"]}


@by_numpy
def count(state, request):
    if "filter" in request:
        return {"value": len(passing(state, request["of"], request["filter"]))}
    graph = state.scope.graph
    return {"value": graph.numberOfNodes() if request["of"] == "nodes" else graph.numberOfEdges()}


@by_numpy
def sort(state, request):
    order = np.argsort(values(state, request))
    return named(state, request, order[::-1] if request["descending"] else order)


@by_numpy
def statistical_test(state, request):
    return {"value": float(np.corrcoef(values(state, request, "x"), values(state, request, "y"))[0, 1])}


@by_numpy
def scatter_plot(state, request):
    return {**named(state, request), "x": values(state, request, "x"), "y": values(state, request, "y")}


@by_numpy
def minimum(state, request):
    return {"value": float(values(state, request).min())}


@by_numpy
def maximum(state, request):
    return {"value": float(values(state, request).max())}


@by_numpy
def distribution(state, request):
    column = values(state, request)
    if column.dtype == object:
        counts = Counter(column.tolist())
        return {"categories": list(counts), "values": list(counts.values())}
    bins = np.floor(column / request["width"]) if "width" in request else column
    categories, counts = np.unique(bins, return_counts=True)
    return {"categories": categories.tolist(), "values": counts}


@by_numpy
def outliers(state, request):
    column = values(state, request)
    return named(state, request, np.abs(column - column.mean()) > request["deviations"] * column.std())
