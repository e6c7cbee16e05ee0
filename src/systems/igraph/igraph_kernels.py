"""The kernels that igraph has. Its label propagation is asynchronous and random, and so is not `cdlp`."""

import warnings

import igraph
import numpy as np
from assay_protocol import TRIANGLES_IN_TRIAD, Kernels, Unsupported, Vector, converges_surely

kernels = Kernels()
# Fixed in igraph's call of the solver.
PRPACK_TOLERANCE = 1e-10

warnings.filterwarnings("ignore", "Couldn't reach some vertices")


@kernels.offer("breadth-first search with a queue", "igraph's Graph.distances, or Graph.bfs for a tree")
def bfs(graph, task, clock):
    if task.get("tree"):
        with clock:
            _, _, parents = graph.bfs(task["source"], mode="out")
        # It marks the source and unreached vertices with negative numbers.
        parents = np.maximum(parents, -1)
        parents[task["source"]] = task["source"]
        return {"parents": Vector("int32", parents)}
    with clock:
        [hops] = graph.distances(task["source"], mode="out")
    return {"values": Vector("int32", np.where(np.isinf(hops), -1, hops))}


@kernels.offer("Dijkstra's algorithm with a binary heap", "igraph's Graph.distances, and get_shortest_paths for a tree")
def sssp(graph, task, clock):
    if "weight" not in graph.es.attributes():
        raise ValueError("sssp needs weights, and the graph has none")
    how = {"weights": "weight", "mode": "out", "algorithm": "dijkstra"}
    with clock:
        [distances] = graph.distances(task["source"], **how)
    if not task.get("tree"):
        return {"values": Vector("float64", distances)}
    clock.convert("parents-from-paths", "igraph searches again for whole paths; a parent is the last vertex but one")
    with clock:
        paths = graph.get_shortest_paths(task["source"], **how)
    parents = [path[-2:][0] if path else -1 for path in paths]
    return {"values": Vector("float64", distances), "parents": Vector("int32", parents)}


@kernels.offer("PRPACK: Gauss-Seidel over strongly connected components", "igraph's Graph.pagerank")
def pr(graph, task, clock):
    if not converges_surely(task):
        raise Unsupported("igraph solves PageRank to convergence, and cannot stop after a number of rounds")
    if task["tolerance"] < PRPACK_TOLERANCE:
        raise Unsupported(f"igraph's PageRank has a fixed tolerance of {PRPACK_TOLERANCE}")
    clock.convert("own-tolerance", f"igraph takes no tolerance or limit of rounds, and solves to {PRPACK_TOLERANCE}")
    with clock:
        ranks = graph.pagerank(damping=task["damping"], implementation="prpack")
    return {"values": Vector("float64", ranks)}


@kernels.offer("breadth-first search from each unlabelled vertex", "igraph's GraphBase.connected_components")
def wcc(graph, _task, clock):
    with clock:
        # The base class leaves out the Python that wraps the labels in a clustering.
        labels = igraph.GraphBase.connected_components(graph, mode="weak")
    return {"values": Vector("uint32", labels)}


@kernels.offer("triangle listing in degree order", "igraph's Graph.transitivity_local_undirected")
def lcc(graph, _task, clock):
    if graph.is_directed():
        raise Unsupported("igraph's clustering coefficient ignores the direction of edges")
    with clock:
        coefficients = graph.transitivity_local_undirected(mode="zero")
    return {"values": Vector("float64", coefficients)}


@kernels.offer("Brandes's algorithm", "igraph's Graph.betweenness")
def bc(graph, task, clock):
    with clock:
        scores = np.array(graph.betweenness(sources=task["sources"]))
    if not graph.is_directed():
        clock.convert("doubled", "igraph halves the betweenness of an undirected graph")
        scores *= 2
    return {"values": Vector("float64", scores)}


@kernels.offer(
    "triangle listing in degree order; a census of triads for trust and cycle triangles",
    "igraph's Graph.transitivity_undirected, or Graph.triad_census",
)
def tc(graph, task, clock):
    definition = task["definition"]
    count = undirected_triangles(graph, clock) if definition == "undirected" else triads(graph, definition, clock)
    return {"values": Vector("float64", [count])}


def undirected_triangles(graph, clock):
    if graph.is_directed():
        clock.convert("undirected-copy", "igraph makes an undirected copy without duplicates, inside the clock")
        with clock:
            graph = graph.as_undirected()
    clock.convert("from-transitivity", "the global transitivity times the pairs of adjacent edges, divided by 3")
    with clock:
        ratio = graph.transitivity_undirected(mode="zero")
    degrees = np.array(graph.degree(), dtype=np.int64)
    return round(ratio * int((degrees * (degrees - 1) // 2).sum()) / 3)


def triads(graph, definition, clock):
    if not graph.is_directed():
        raise Unsupported(f"igraph counts {definition} triangles only in a directed graph")
    clock.convert("from-triad-census", f"each class of triad counts for the {definition} triangles that it holds")
    with clock:
        census = graph.triad_census()
    return sum(census[triad] * holds for triad, holds in TRIANGLES_IN_TRIAD[definition].items())
