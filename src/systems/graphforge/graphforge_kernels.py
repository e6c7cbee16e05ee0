"""GraphForge's kernels: its own algorithm where that has the task's definition, and otherwise queries in its Cypher."""

from collections import namedtuple

import graphforge_queries as queries
import numpy as np
from assay_protocol import TRIANGLES_IN_TRIAD, Kernels, Unsupported, Vector, converges_surely
from graphforge_bulk import LABEL, RELATIONSHIP, WEIGHT, uuid_text, vertices_of

kernels = Kernels()
Graph = namedtuple("Graph", "project vertices directed weighted")
DAMPING = 0.85
# Its PageRank stops when a round moves the ranks by this much for each vertex.
TOLERANCE_PER_VERTEX = 1e-10


def by_vertex(graph, table, column):
    """A vertex without a row gets NaN, which no check accepts."""
    values = np.full(graph.vertices, np.nan)
    values[vertices_of(table["node_uuid"].combine_chunks())] = table[column].to_numpy()
    return values


def rank(graph, by, clock):
    with clock:
        table = graph.project.rank(LABEL, by=by, via=RELATIONSHIP, directed=graph.directed)
    return by_vertex(graph, table, "score")


def search(graph, task, clock, **how):
    """The distances and the parents, from a row with the whole path for each vertex that is reached."""
    source = task["source"]
    start = uuid_text("node", source)
    with clock:
        table = graph.project.paths(start, via=RELATIONSHIP, directed=graph.directed, **how)
    reached, paths = vertices_of(table["target_uuid"].combine_chunks()), table["path"].combine_chunks()
    distances, parents = np.full(graph.vertices, np.inf), np.full(graph.vertices, -1)
    distances[source], parents[source] = 0, source
    if len(reached) > 0:
        offsets = paths.offsets.to_numpy()
        distances[reached] = table["cost"].to_numpy()
        parents[reached] = vertices_of(paths.values)[np.maximum(offsets[1:] - 2, offsets[:-1])]
    return distances, {"parents": Vector("int32", parents)} if task.get("tree") else {}


@kernels.offer("breadth-first search that returns whole paths", "GraphForge's bfs")
def bfs(graph, task, clock):
    hops, tree = search(graph, task, clock, by="bfs")
    return tree or {"values": Vector("int32", np.where(np.isinf(hops), -1, hops))}


@kernels.offer("Dijkstra's algorithm, returning whole paths", "GraphForge's dijkstra")
def sssp(graph, task, clock):
    if not graph.weighted:
        raise ValueError("sssp needs weights, and the graph has none")
    distances, tree = search(graph, task, clock, by="dijkstra", weight=WEIGHT)
    return {"values": Vector("float64", distances), **tree}


@kernels.offer(
    "synchronous power iteration",
    "GraphForge's pagerank; for fixed rounds, graph-assay's queries in GraphForge",
    synchronous=True,
)
def pr(graph, task, clock):
    if task.get("tolerance") is None:
        return {"values": Vector("float64", queries.ranks(graph, task, clock)), "rounds": task["rounds"]}
    tolerance = float(f"{graph.vertices * TOLERANCE_PER_VERTEX:.12g}")
    fixed = f"GraphForge's PageRank has a fixed damping of {DAMPING} and tolerance of {tolerance}"
    if not converges_surely(task):
        raise Unsupported("GraphForge's PageRank cannot stop after a number of rounds")
    if task["damping"] != DAMPING or task["tolerance"] < tolerance:
        raise Unsupported(fixed)
    clock.convert("own-tolerance", f"{fixed}, which is no looser than the task's")
    return {"values": Vector("float64", rank(graph, "pagerank", clock))}


@kernels.offer("union-find", "GraphForge's components")
def wcc(graph, _task, clock):
    with clock:
        table = graph.project.cluster(LABEL, by="components", via=RELATIONSHIP, directed=False)
    if table.num_rows != graph.vertices:
        raise ValueError(f"it labelled {table.num_rows} of {graph.vertices} vertices")
    return {"values": Vector("float64", by_vertex(graph, table, "community_id"))}


@kernels.offer("synchronous label propagation", "graph-assay's queries, in GraphForge")
def cdlp(graph, task, clock):
    """Its own label_propagation is asynchronous, breaks ties at random and takes no number of rounds."""
    return {"values": Vector("float64", queries.labels(graph, task, clock))}


@kernels.offer(
    "a binary search for each pair of neighbours; if directed, a count of the paths of two edges",
    "GraphForge's clustering_coefficient; if directed, graph-assay's query",
)
def lcc(graph, _task, clock):
    if graph.directed:
        return {"values": Vector("float64", queries.directed_coefficients(graph, clock))}
    return {"values": Vector("float64", rank(graph, "clustering_coefficient", clock))}


@kernels.offer("Brandes's algorithm", "GraphForge's betweenness")
def bc(graph, task, clock):
    if sorted(task["sources"]) != list(range(graph.vertices)):
        raise Unsupported("GraphForge's betweenness always starts at every vertex")
    clock.convert("unscaled", "GraphForge divides betweenness by (n − 1)(n − 2)")
    scores = rank(graph, "betweenness", clock)
    return {"values": Vector("float64", scores * (graph.vertices - 1) * (graph.vertices - 2))}


@kernels.offer(
    "a set lookup for each ascending pair of edges; a census of triads for trust and cycle triangles",
    "GraphForge's triangle_count, or triad_census",
)
def tc(graph, task, clock):
    definition = task["definition"]
    if definition == "undirected":
        with clock:
            table = graph.project.analyze(LABEL, by="triangle_count", via=RELATIONSHIP, directed=False)
        return {"values": Vector("float64", table["triangle_count"].to_pylist())}
    if not graph.directed:
        raise Unsupported(f"{definition} triangles need a directed graph")
    clock.convert("from-triad-census", f"each class of triad counts for the {definition} triangles that it holds")
    with clock:
        census = graph.project.analyze(LABEL, by="triad_census", via=RELATIONSHIP, directed=True)
    holds = TRIANGLES_IN_TRIAD[definition]
    count = sum(row["count"] * holds.get(row["triad_type"], 0) for row in census.to_pylist())
    return {"values": Vector("float64", [count])}
