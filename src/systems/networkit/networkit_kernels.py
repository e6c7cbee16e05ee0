"""The kernels that NetworKit has. Its label propagation is asynchronous and random, and so is not `cdlp`."""

import networkit as nk
import numpy as np
from assay_protocol import Kernels, Unsupported, Vector, converges_surely
from networkit_graph import degrees

kernels = Kernels()
UNREACHED = np.finfo(np.float64).max


def search(algorithm, graph, task, clock):
    """The distances, and for a tree the parents."""
    source, tree = task["source"], bool(task.get("tree"))
    with clock:
        done = algorithm(graph, source, storePaths=tree).run()
    distances = np.array(done.getDistances())
    distances[distances == UNREACHED] = np.inf
    if not tree:
        return distances, None
    clock.convert("first-predecessor", "NetworKit stores every predecessor on a shortest path; the first is the parent")
    parents = [next(iter(done.getPredecessors(vertex)), -1) for vertex in range(len(distances))]
    parents[source] = source
    return distances, Vector("int32", parents)


@kernels.offer("breadth-first search with a queue, on one thread", "NetworKit's distance.BFS", variant="top-down")
def bfs(graph, task, clock):
    hops, parents = search(nk.distance.BFS, graph.plain, task, clock)
    return {"parents": parents} if parents else {"values": Vector("int32", np.where(np.isinf(hops), -1, hops))}


@kernels.offer("Dijkstra's algorithm with a heap, on one thread", "NetworKit's distance.Dijkstra")
def sssp(graph, task, clock):
    if graph.weighted is None:
        raise ValueError("sssp needs weights, and the graph has none")
    distances, parents = search(nk.distance.Dijkstra, graph.weighted, task, clock)
    return {"values": Vector("float64", distances), "parents": parents}


def rank(graph, task, tolerance):
    sharing = nk.centrality.SinkHandling.DistributeSinks
    ranking = nk.centrality.PageRank(graph, task["damping"], tolerance, distributeSinks=sharing)
    ranking.norm = nk.centrality.Norm.L1_NORM
    ranking.maxIterations = task["rounds"]
    return ranking.run()


@kernels.offer(
    "parallel power iteration, pulling along incoming arcs",
    "NetworKit's centrality.PageRank",
    variant="pull",
    synchronous=True,
)
def pr(graph, task, clock):
    if task["rounds"] == 0:
        raise Unsupported("NetworKit's PageRank runs at least one round")
    plain, tolerance, total = graph.plain, task.get("tolerance"), 1
    # Only in a directed graph does it share the rank of dangling vertices.
    isolated = 0 if plain.isDirected() else np.mean(degrees(plain) == 0)
    if isolated and not converges_surely(task):
        clock.convert(
            "both-directions",
            "NetworKit shares the rank of isolated vertices only in a directed graph; it makes one, outside the clock",
        )
        plain = nk.Graph(plain, weighted=False, directed=True)
    elif isolated:
        clock.convert(
            "scaled-to-one",
            "NetworKit drops the rank of isolated vertices; the ranks are scaled to 1, and the tolerance to match",
        )
        # The others keep their share in every round, and each isolated vertex is left with (1 - damping) / n.
        total = 1 - task["damping"] * isolated
        tolerance *= total
    with clock:
        # No change is below a negative tolerance, so every round is run.
        ranking = rank(plain, task, -1 if tolerance is None else tolerance)
    return {"values": Vector("float64", np.array(ranking.scores()) / total), "rounds": ranking.numberOfIterations()}


@kernels.offer(
    "breadth-first search from each unlabelled vertex, on one thread",
    "NetworKit's components.ConnectedComponents, or WeaklyConnectedComponents if directed",
)
def wcc(graph, _task, clock):
    directed = graph.plain.isDirected()
    algorithm = nk.components.WeaklyConnectedComponents if directed else nk.components.ConnectedComponents
    with clock:
        done = algorithm(graph.plain).run()
    return {"values": Vector("uint32", done.getPartition().getVector())}


def clustering(graph, clock):
    with clock:
        done = nk.centrality.LocalClusteringCoefficient(graph, turbo=True).run()
    return np.array(done.scores())


@kernels.offer("parallel triangle listing in degree order", "NetworKit's centrality.LocalClusteringCoefficient (turbo)")
def lcc(graph, _task, clock):
    if graph.plain.isDirected():
        raise Unsupported("NetworKit's clustering coefficient is for undirected graphs")
    return {"values": Vector("float64", clustering(graph.plain, clock))}


@kernels.offer("Brandes's algorithm, in parallel over all sources", "NetworKit's centrality.Betweenness")
def bc(graph, task, clock):
    if sorted(task["sources"]) != list(range(graph.plain.numberOfNodes())):
        raise Unsupported("NetworKit's betweenness starts at every vertex, or at a sample that it draws itself")
    with clock:
        done = nk.centrality.Betweenness(graph.plain).run()
    return {"values": Vector("float64", done.scores())}


@kernels.offer("parallel triangle listing in degree order", "NetworKit's centrality.LocalClusteringCoefficient (turbo)")
def tc(graph, task, clock):
    if task["definition"] != "undirected":
        raise Unsupported(f"NetworKit counts undirected triangles, and no {task['definition']} triangles")
    plain = graph.plain
    if plain.isDirected():
        clock.convert("undirected-copy", "NetworKit makes an undirected copy without duplicates, inside the clock")
        with clock:
            # toUndirected miscounts the edges if an arc has its reverse, and the listing then corrupts the heap.
            plain = nk.Graph(plain.numberOfNodes())
            nk.graphtools.merge(plain, graph.plain)
    clock.convert("from-coefficients", "each coefficient times its vertex's pairs of neighbours, summed and divided by 3")
    degree = degrees(plain)
    corners = np.rint(clustering(plain, clock) * degree * (degree - 1) / 2)
    return {"values": Vector("float64", [corners.sum() / 3])}
