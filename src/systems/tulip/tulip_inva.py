"""The INVA operations that Tulip has. Its sizes have single precision, and so cannot be those of `encode`."""

from assay_inva import Operations
from tulip import tlp
from tulip_network import apply, fresh, measure

# Tulip 6 keeps these constants in their enums, and has the plug-in's name in the plural.
EDGES, PATHS = getattr(tlp, "EDGE_TYPE", tlp), getattr(tlp, "ShortestPathType", tlp)
COMPONENTS = next(name for name in tlp.getDoubleAlgorithmPluginsList() if name.startswith("Connected Component"))
MAJOR = int(tlp.getTulipRelease().split(".")[0])
operations = Operations()


@operations.add
def scope_none(state, request):
    return state.select(state.base(request))


@operations.add
def scope_node_filter(state, request):
    base = state.base(request)
    return state.select(base.inducedSubGraph(state.passing("nodes", request["filter"])))


@operations.add
def scope_link_filter(state, request):
    base = state.base(request)
    links, scope = state.passing("links", request["filter"]), base.addSubGraph()
    scope.addNodes(base.nodes())
    scope.addEdges(links)
    degrees = measure(scope, "Degree")
    scope.delNodes(list(degrees.getNodesEqualTo(0.0, scope)))
    return state.select(scope)


@operations.add
def scope_k_hop(state, request):
    base, node = state.base(request), state.nodes[request["node"]]
    return state.select(
        base.inducedSubGraph(list({node, *tlp.reachableNodes(base, node, request["hops"], EDGES.UNDIRECTED)}))
    )


def select_path(state, request):
    selection, kind = fresh(state.scope, "Boolean"), PATHS.OneDirectedPath if state.directed else PATHS.OnePath
    return tlp.selectShortestPaths(state.scope, *state.ends(request), kind, None, selection), selection


@operations.add
def path_exists(state, request):
    return {"value": select_path(state, request)[0]}


@operations.add
def shortest_path(state, request):
    found, selection = select_path(state, request)
    if not found:
        return {"nodes": []}
    path = state.scope.addSubGraph(selection)
    answer = state.rows("nodes", tlp.bfs(path, state.nodes[request["source"]]))
    state.scope.delSubGraph(path)
    return {**answer, "conversions": {"ordered-by-search": "Tulip selects the path, and then orders it by a search"}}


@operations.add
def single_source_paths(state, request):
    graph, conversions = state.scope, {}
    # The binding takes a node's id for its position, and writes past its array where they differ.
    if graph is not state.network or state.lost_nodes:
        graph = tlp.newGraph()
        tlp.copyToGraph(graph, state.scope)
        conversions["compact-copy"] = (
            "Tulip's maxDistance needs ids without gaps, so it copies the scope, inside the clock"
        )
    source = tlp.node(state.scope.nodePos(state.nodes[request["source"]]))
    result = fresh(graph, "Integer")
    tlp.maxDistance(graph, source, result, EDGES.DIRECTED if state.directed else EDGES.UNDIRECTED)
    hops = [result[node] for node in graph.nodes()]
    reached = state.rows("nodes", [node for node, each in zip(state.scope.nodes(), hops) if each >= 0])
    return {**reached, "values": [each for each in hops if each >= 0], "conversions": conversions}


@operations.add
def clustering(state, _request):
    return state.per_node(measure(state.scope, "Louvain"))


@operations.add
def components(state, _request):
    return state.per_node(measure(state.scope, COMPONENTS))


@operations.add
def degree(state, _request):
    return state.per_node(measure(state.scope, "Degree"))


@operations.add
def closeness(state, _request):
    parameters = {"closeness centrality": True, "norm": False, "directed": state.directed}
    answer = state.per_node(measure(state.scope, "Eccentricity", parameters))
    values = [mean and 1 / mean for mean in answer["values"]]
    return {**answer, "values": values, "conversions": {"reciprocal": "Tulip gives the mean distance; its 0 stays 0"}}


@operations.add
def betweenness(state, _request):
    return state.per_node(
        measure(state.scope, "Betweenness Centrality", {"directed": state.directed, "target": "nodes"})
    )


@operations.add
def pagerank(state, _request):
    return state.per_node(measure(state.scope, "Page Rank", {"d": 0.85, "directed": state.directed}))


def local_clustering(state, _request):
    return state.per_node(measure(state.scope, "Cluster"))


# Tulip 6 counts a node among its own neighbours, and crashes on some graphs.
if MAJOR < 6:
    operations.add_undirected(local_clustering)


@operations.add
def diameter(state, _request):
    eccentricities = measure(state.scope, "Eccentricity", {"norm": False, "directed": state.directed})
    return {"value": eccentricities.getNodeMax(state.scope)}


@operations.add_undirected
def average_path_length(state, _request):
    size, mean = state.scope.numberOfNodes(), tlp.averagePathLength(state.scope)
    joined = sum(len(part) * (len(part) - 1) for part in tlp.ConnectedTest.computeConnectedComponents(state.scope))
    reason = "Tulip counts a pair without a path as 0; the mean is scaled to the pairs within its components"
    return {"value": joined and mean * size * (size - 1) / joined, "conversions": {"joined-pairs": reason}}


@operations.add
def layout(state, _request):
    graph = state.scope
    points = apply(graph, graph.applyLayoutAlgorithm, "FM^3 (OGDF)", fresh(graph, "Layout"))
    answer = state.per_node(points)
    return {
        "nodes": answer["nodes"],
        "x": [point[0] for point in answer["values"]],
        "y": [point[1] for point in answer["values"]],
    }


@operations.add
def update_nodes(state, request):
    apply(state.scope, state.scope.applyDoubleAlgorithm, "Degree", state.network[request["attribute"]])


@operations.add
def add_node(state, request):
    node = state.nodes[request["node"]] = state.scope.addNode()
    state.ids[node.id] = request["node"]
    state.write(node, request["row"])


@operations.add
def add_link(state, request):
    state.write(state.scope.addEdge(*state.ends(request)), request["row"])


@operations.add
def delete_node(state, request):
    state.network.delNode(state.nodes.pop(request["node"]))
    state.lost_nodes = True


@operations.add
def delete_link(state, request):
    state.network.delEdge(state.link(request))


@operations.add
def update_node(state, request):
    state.write(state.nodes[request["node"]], {request["attribute"]: request["value"]})


@operations.add
def update_link(state, request):
    state.write(state.link(request), {request["attribute"]: request["value"]})


@operations.add
def read_back(state, request):
    """This is outside the clock, and so may loop."""
    counts, summed = state.select(state.scope), request.get("sum")
    if not summed:
        return counts
    return {**counts, "value": sum(map(state.network[summed["attribute"]].__getitem__, state.table(summed["of"])))}


@operations.add
def count(state, request):
    if "filter" in request:
        return {"value": len(state.passing(request["of"], request["filter"]))}
    return {"value": state.scope.numberOfNodes() if request["of"] == "nodes" else state.scope.numberOfEdges()}


@operations.add
def toggle_labels(state, request):
    graph, labels, values = (
        state.scope,
        state.network.getStringProperty("viewLabel"),
        state.network[request["attribute"]],
    )
    if not request["visible"]:
        if MAJOR < 6:
            labels.setValueToGraphNodes("", graph)
        else:
            # There, that call misses some nodes of a subgraph, or crashes.
            apply(graph, graph.applyStringAlgorithm, "To labels", labels, {"property": fresh(graph, "String"), "edges": False})
        return {"value": labels.numberOfNonDefaultValuatedNodes(graph)}
    apply(graph, graph.applyStringAlgorithm, "To labels", labels, {"property" if MAJOR >= 6 else "input": values, "edges": False})
    empty = len(list(values.getNodesEqualTo("", graph))) if isinstance(values, tlp.StringProperty) else 0
    reason = "to Tulip an empty label is none, so the nodes whose attribute is empty are counted too"
    return {"value": labels.numberOfNonDefaultValuatedNodes(graph) + empty, "conversions": {"empty-labels": reason}}


@operations.add
def sort(state, request):
    return state.rows(request["of"], state.sorted(request["of"], request["attribute"], not request["descending"]))


@operations.add
def minimum(state, request):
    values = state.network[request["attribute"]]
    return {"value": (values.getNodeMin if request["of"] == "nodes" else values.getEdgeMin)(state.scope)}


@operations.add
def maximum(state, request):
    values = state.network[request["attribute"]]
    return {"value": (values.getNodeMax if request["of"] == "nodes" else values.getEdgeMax)(state.scope)}
