"""The INVA operations that igraph has. It can select by attributes, but cannot sort or compute with them."""

import warnings

import igraph
import numpy as np
from assay_inva import Operations
from igraph_network import ends, passing, rows, table, vertex

operations = Operations()

warnings.filterwarnings("ignore", "Triad census called on an undirected graph")


def per_node(graph, values):
    return {"nodes": graph.vs["id"], "values": values}


def on_undirected(graph, answer_of):
    if not graph.is_directed():
        return answer_of(graph)
    reason = "igraph makes an undirected copy without duplicates, inside the clock"
    return {**answer_of(graph.as_undirected()), "conversions": {"undirected-copy": reason}}


@operations.add
def scope_none(state, request):
    return state.select(state.base(request))


@operations.add
def scope_node_filter(state, request):
    return state.select(passing(state.base(request).vs, request["filter"]).subgraph())


@operations.add
def scope_link_filter(state, request):
    return state.select(passing(state.base(request).es, request["filter"]).subgraph())


@operations.add
def scope_k_hop(state, request):
    base = state.base(request)
    return state.select(base.induced_subgraph(base.neighborhood(vertex(base, request["node"]), request["hops"], "all")))


@operations.add
def path_exists(state, request):
    return {"value": bool(state.scope.get_shortest_path(*ends(state.scope, request)))}


@operations.add
def shortest_path(state, request):
    return {"nodes": state.scope.vs[state.scope.get_shortest_path(*ends(state.scope, request))]["id"]}


@operations.add
def single_source_paths(state, request):
    reached, layers, _ = state.scope.bfs(vertex(state.scope, request["source"]), mode="out")
    return {**rows(state.scope, "nodes", reached), "values": np.repeat(np.arange(len(layers) - 1), np.diff(layers))}


@operations.add
def clustering(state, _request):
    return on_undirected(state.scope, lambda graph: per_node(graph, graph.community_multilevel().membership))


@operations.add
def components(state, _request):
    return per_node(state.scope, state.scope.connected_components("weak").membership)


@operations.add
def degree(state, _request):
    return per_node(state.scope, state.scope.degree())


@operations.add
def closeness(state, _request):
    # A vertex that reaches none gets NaN. igraph has no option for it, and INVA counts that as wrong.
    return per_node(state.scope, state.scope.closeness(mode="out"))


@operations.add
def betweenness(state, _request):
    return per_node(state.scope, state.scope.betweenness())


@operations.add
def pagerank(state, _request):
    return per_node(state.scope, state.scope.pagerank(damping=0.85))


@operations.add
def local_clustering(state, _request):
    return per_node(state.scope, state.scope.transitivity_local_undirected(mode="zero"))


@operations.add
def triadic_census(state, _request):
    return {"values": list(state.scope.triad_census())}


@operations.add
def diameter(state, _request):
    return {"value": state.scope.diameter()}


@operations.add
def average_path_length(state, _request):
    mean = state.scope.average_path_length()
    if state.scope.ecount():
        return {"value": mean}
    return {"value": 0, "conversions": {"zero-without-links": "igraph's mean over no paths is NaN, and is taken as 0"}}


@operations.add
def global_clustering(state, _request):
    return {"value": state.scope.transitivity_undirected(mode="zero")}


@operations.add
def layout(state, _request):
    x, y = np.array(state.scope.layout().coords).T
    return {"nodes": state.scope.vs["id"], "x": x, "y": y}


@operations.add
def node_ordering(state, _request):
    _, order = state.scope.maximum_cardinality_search()
    return rows(state.scope, "nodes", order)


@operations.add
def update_nodes(state, request):
    degrees = state.scope.vs[request["attribute"]] = state.scope.degree()
    if state.scope is not state.network:
        indices = np.searchsorted(state.network.vs["id"], state.scope.vs["id"])
        state.network.vs[indices.tolist()][request["attribute"]] = degrees


@operations.add
def add_node(state, request):
    for graph in state.graphs:
        graph.add_vertex(id=request["node"], **request["row"])


@operations.add
def add_link(state, request):
    for graph in state.graphs:
        graph.add_edge(*ends(graph, request), **request["row"])


@operations.add
def delete_node(state, request):
    for graph in state.graphs:
        graph.delete_vertices(vertex(graph, request["node"]))


@operations.add
def delete_link(state, request):
    for graph in state.graphs:
        graph.delete_edges(graph.get_eid(*ends(graph, request)))


@operations.add
def update_node(state, request):
    for graph in state.graphs:
        graph.vs[vertex(graph, request["node"])][request["attribute"]] = request["value"]


@operations.add
def update_link(state, request):
    for graph in state.graphs:
        graph.es[graph.get_eid(*ends(graph, request))][request["attribute"]] = request["value"]


@operations.add
def read_back(state, request):
    counts, summed = state.select(state.scope), request.get("sum")
    return {**counts, "value": sum(table(state.scope, summed["of"])[summed["attribute"]])} if summed else counts


@operations.add
def count(state, request):
    sequence = table(state.scope, request["of"])
    return {"value": len(passing(sequence, request["filter"]) if sequence and "filter" in request else sequence)}


@operations.add
def encode(state, request):
    nodes = state.scope.vs
    nodes["size"] = igraph.rescale(nodes[request["attribute"]], (request["smallest"], request["largest"]))
    return per_node(state.scope, nodes["size"])


@operations.add
def toggle_labels(state, request):
    nodes = state.scope.vs
    nodes["label"] = nodes[request["attribute"]] if request["visible"] else None
    return {"value": len(nodes) - nodes["label"].count(None)}


@operations.add
def scatter_plot(state, request):
    sequence = table(state.scope, request["of"])
    return {**rows(state.scope, request["of"]), "x": sequence[request["x"]], "y": sequence[request["y"]]}


@operations.add
def outliers(state, request):
    sequence, attribute = table(state.scope, request["of"]), request["attribute"]
    spread = igraph.RunningMean(sequence[attribute])
    reach = request["deviations"] * spread.sd * (1 - 1 / len(sequence)) ** 0.5
    low = sequence.select(**{f"{attribute}_lt": spread.mean - reach})
    high = sequence.select(**{f"{attribute}_gt": spread.mean + reach})
    reason = "igraph's standard deviation is that of a sample, and is scaled to the population's"
    return {
        **rows(state.scope, request["of"], low.indices + high.indices),
        "conversions": {"population-deviation": reason},
    }
