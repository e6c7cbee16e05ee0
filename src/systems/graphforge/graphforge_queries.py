"""The algorithms of Graphalytics that GraphForge defines in other ways, in its Cypher. No loop here is over the data."""

import math
from contextlib import contextmanager

import numpy as np

# A query holds some 500 bytes for each path of two edges.
PATHS_AT_ONCE = 2**20

# Its count(b) would count the row without a match.
START_RANKS = """MATCH (a:Node) OPTIONAL MATCH (a)-[:LINK]->(b:Node) WITH a, count(b.id) AS successors
    SET a.fanout = successors, a.state = $rank"""
DANGLING_RANK = "MATCH (a:Node) RETURN sum(CASE WHEN a.fanout = 0 THEN a.state ELSE 0.0 END)"
# Its planner fails on coalesce in SET.
NEXT_RANKS = """MATCH (a:Node) OPTIONAL MATCH (a)<-[:LINK]-(b:Node)
    WITH a, sum(CASE WHEN b.fanout > 0 THEN b.state / b.fanout ELSE 0.0 END) AS given
    SET a.state = $base + $damping * given"""

START_LABELS = "MATCH (a:Node) SET a.state = a.id"
# One number orders the labels by most votes, and then by least label.
NEXT_LABELS = """MATCH (a:Node)-[:LINK]-(b:Node) WITH a, b.state AS candidate, count(*) AS votes
    WITH a, max(votes * $vertices + $vertices - 1 - candidate) AS best
    SET a.state = $vertices - 1 - best % $vertices"""

PATHS = """MATCH (b:Node)-[:LINK]-(a:Node) WITH b, count(*) AS arcs
    MATCH (b)-[:LINK]->(c:Node) RETURN sum(arcs)"""
# The path of no edges marks c as a neighbour of a, and each other path to it is an arc between two neighbours.
COEFFICIENTS = """MATCH (a:Node)-[:LINK]-(b:Node) WHERE a.id % $parts = $part WITH DISTINCT a.id AS vertex, b
    MATCH (b)-[:LINK*0..1]->(c:Node)
    WITH vertex, c.id AS other, count(*) AS ways, sum(CASE WHEN b.id = c.id THEN 1 ELSE 0 END) AS near WHERE near > 0
    WITH vertex, count(*) AS degree, sum(ways - 1) AS links WHERE degree > 1
    RETURN vertex, 1.0 * links / (degree * (degree - 1))"""


def scalar(table):
    return table[0][0].as_py() or 0


def fill(values, table):
    values[table[0].to_numpy()] = table[1].to_numpy()
    return values


@contextmanager
def rounds_in(graph, clock, *properties):
    """Times the rounds and the reading of `state` into the array that it gives. The properties are then removed."""
    clock.convert("rounds-in-cypher", "a query for each round writes a property to disk, inside the clock")
    values = np.full(graph.vertices, np.nan)
    try:
        with clock:
            yield values
            table = graph.project.execute("MATCH (a:Node) RETURN a.id, a.state")
        fill(values, table)
    finally:
        graph.project.execute(f"MATCH (a:Node) REMOVE {', '.join(f'a.{name}' for name in properties)}")


def ranks(graph, task, clock):
    execute, damping = graph.project.execute, float(task["damping"])
    start, advance = START_RANKS, NEXT_RANKS
    if not graph.directed:
        start, advance = start.replace("]->", "]-"), advance.replace("<-[", "-[")
    with rounds_in(graph, clock, "state", "fanout") as values:
        execute(start, {"rank": 1 / graph.vertices})
        for _ in range(task["rounds"]):
            base = (1 - damping + damping * scalar(execute(DANGLING_RANK))) / graph.vertices
            execute(advance, {"base": base, "damping": damping})
    return values


def labels(graph, task, clock):
    with rounds_in(graph, clock, "state") as values:
        graph.project.execute(START_LABELS)
        for _ in range(task["rounds"]):
            graph.project.execute(NEXT_LABELS, {"vertices": graph.vertices})
    return values


def directed_coefficients(graph, clock):
    clock.convert("in-parts", "GraphForge's own directed coefficient is Fagiolo's; a query takes some vertices at a time")
    with clock:
        parts = math.ceil(scalar(graph.project.execute(PATHS)) / PATHS_AT_ONCE)
        tables = [graph.project.execute(COEFFICIENTS, {"parts": parts, "part": part}) for part in range(parts)]
    values = np.zeros(graph.vertices)
    for table in tables:
        fill(values, table)
    return values
