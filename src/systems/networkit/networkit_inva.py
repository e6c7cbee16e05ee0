"""INVA's operations on the topology, as NetworKit has them."""

import networkit as nk
import numpy as np
from assay_inva import Operations
from networkit_kernels import UNREACHED

operations = Operations()


def scores(state, algorithm):
    return state.scope.per_node(algorithm.run().scores())


def on_undirected(state, answer_of):
    graph = state.scope.graph
    if not graph.isDirected():
        return answer_of(graph)
    # toUndirected miscounts the edges if an arc has its reverse.
    copy = nk.Graph(0)
    nk.graphtools.merge(copy, graph)
    reason = "NetworKit makes an undirected copy without duplicates, inside the clock"
    return {**answer_of(copy), "conversions": {"undirected-copy": reason}}


@operations.add
def scope_none(state, request):
    return state.select(state.base(request))


@operations.add
def scope_k_hop(state, request):
    base = state.base(request)
    graph = base.graph
    # subgraphAndNeighborsFromNodes would copy a graph as wide as the base for each hop.
    sides = [graph.iterNeighbors, graph.iterInNeighbors] if graph.isDirected() else [graph.iterNeighbors]
    members = frontier = {base.index(request["node"])}
    for _ in range(request["hops"]):
        frontier = set().union(*(side(node) for node in frontier for side in sides)) - members
        members = members | frontier
    return state.select(base.induced(sorted(members)))


@operations.add
def path_exists(state, request):
    search = nk.distance.BidirectionalBFS(state.scope.graph, *state.scope.ends(request), False).run()
    return {"value": bool(search.getDistance() < UNREACHED)}


@operations.add
def shortest_path(state, request):
    source, target = state.scope.ends(request)
    search = nk.distance.BidirectionalBFS(state.scope.graph, source, target).run()
    return {"nodes": state.scope.ids[[source, *search.getPath(), target]] if search.getDistance() < UNREACHED else []}


@operations.add
def single_source_paths(state, request):
    search = nk.distance.BFS(state.scope.graph, state.scope.index(request["source"]), storePaths=False).run()
    hops = np.asarray(search.getDistances(asarray=True))
    return {"nodes": state.scope.ids[hops < UNREACHED], "values": hops[hops < UNREACHED]}


@operations.add
def clustering(state, _request):
    return on_undirected(
        state, lambda graph: state.scope.per_node(nk.community.PLM(graph).run().getPartition().getVector())
    )


@operations.add
def components(state, _request):
    graph = state.scope.graph
    algorithm = nk.components.WeaklyConnectedComponents if graph.isDirected() else nk.components.ConnectedComponents
    return state.scope.per_node(algorithm(graph).run().getPartition().getVector())


@operations.add
def degree(state, _request):
    graph = state.scope.graph
    answer = scores(state, nk.centrality.DegreeCentrality(graph))
    if graph.isDirected():
        answer["values"] = (
            answer["values"] + scores(state, nk.centrality.DegreeCentrality(graph, outDeg=False))["values"]
        )
        answer["conversions"] = {"in-plus-out": "NetworKit gives the degrees in and out apart, and they are added"}
    return answer


@operations.add
def closeness(state, _request):
    graph = state.scope.graph
    answer = scores(state, nk.centrality.Closeness(graph, False, nk.centrality.ClosenessVariant.GENERALIZED))
    reach = nk.reachability.ReachableNodes(graph).run()
    others = np.array([reach.numberOfReachableNodes(node) - 1 for node in graph.iterNodes()])
    reason = "NetworKit weights closeness by the number of nodes reached, which it counts and we divide out"
    return {
        **answer,
        "values": answer["values"] / np.maximum(others, 1),
        "conversions": {"unweighted-by-reach": reason},
    }


@operations.add
def betweenness(state, _request):
    return scores(state, nk.centrality.Betweenness(state.scope.graph))


@operations.add
def pagerank(state, _request):
    sharing = nk.centrality.SinkHandling.DistributeSinks
    ranking = nk.centrality.PageRank(state.scope.graph, 0.85, 1e-9, distributeSinks=sharing)
    ranking.norm = nk.centrality.Norm.L1_NORM
    return scores(state, ranking)


@operations.add
def local_clustering(state, _request):
    return on_undirected(
        state, lambda graph: scores(state, nk.centrality.LocalClusteringCoefficient(graph, turbo=True))
    )


@operations.add_undirected
def diameter(state, _request):
    return {"value": nk.distance.Diameter(state.scope.graph, nk.distance.DiameterAlgo.EXACT).run().getDiameter()[0]}


@operations.add
def global_clustering(state, _request):
    return on_undirected(state, lambda graph: {"value": nk.globals.ClusteringCoefficient.exactGlobal(graph)})


@operations.add
def add_node(state, request):
    row = state.nodes.append({"id": request["node"], **request["row"]})
    for part in state.reshaped():
        part.graph.addNode()
        part.rows, part.ids = np.append(part.rows, row), np.append(part.ids, request["node"])


@operations.add
def add_link(state, request):
    source, target = state.network.ends(request)
    row = state.links.append({"source": source, "target": target, **request["row"]})
    for part in state.reshaped():
        part.graph.addEdge(*part.ends(request))
        if part.among is not None:
            part.among = np.append(part.among, row)


@operations.add
def delete_node(state, request):
    state.nodes["alive"][state.network.index(request["node"])] = False
    for part in state.reshaped():
        part.graph.removeNode(part.index(request["node"]))


@operations.add
def delete_link(state, request):
    state.links["alive"][state.link(request)] = False
    for part in state.reshaped():
        part.graph.removeEdge(*part.ends(request))
