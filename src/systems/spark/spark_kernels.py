"""Kernels on Spark. GraphX's PageRank, shortest paths and label propagation have other definitions, so those are joins."""

import numpy as np
from assay_protocol import Kernels, Unsupported, Vector
from pyspark.sql import functions as f

kernels = Kernels(in_process=False)
JOINS = "graph-assay's own joins of Spark DataFrames"


class Graph:
    """The tables `node` and `link`. Each kernel reads them from Parquet, inside its clock."""

    def __init__(self, spark, shape):
        self.spark, self.directed, self.size = spark, shape["directed"], shape["vertices"]
        self.nodes, self.links = spark.table("node"), spark.table("link")

    def both_ways(self):
        back = self.links.withColumns({"source": f.col("target"), "target": f.col("source")})
        return self.links.unionByName(back)

    def arcs(self):
        return self.links if self.directed else self.both_ways()

    def graphx(self):
        """GraphX's graph of the links, and the class tag of its attributes. It lacks the isolated vertices."""
        jvm = self.spark._jvm
        tag, long = jvm.scala.reflect.ClassTag.Object(), jvm.org.apache.spark.sql.Encoders.LONG()
        pairs = getattr(self.links.select("source", "target")._jdf, "as")(jvm.org.apache.spark.sql.Encoders.tuple(long, long))
        level = jvm.org.apache.spark.storage.StorageLevel.MEMORY_AND_DISK()
        graph = jvm.org.apache.spark.graphx.Graph.fromEdgeTuples(pairs.rdd(), 0, jvm.scala.Option.empty(), level, level, tag)
        return graph, tag

    def frame(self, graph, encoder):
        """The vertices of a graph of GraphX, as `id` and `value`."""
        encoders = self.spark._jvm.org.apache.spark.sql.Encoders
        pair = encoders.tuple(encoders.LONG(), getattr(encoders, encoder)())
        rows = self.spark._jsparkSession.createDataset(graph.vertices(), pair).toDF()
        return type(self.nodes)(rows, self.spark).toDF("id", "value")

    def vector(self, type_name, frame, rest):
        """Fetches `id` and `value`. `rest` is for the vertices that are not listed."""
        table = frame.select("id", "value").toArrow()
        values = np.full(self.size, rest, dtype=np.float64)
        values[table["id"].to_numpy()] = table["value"].to_numpy()
        return {"values": Vector(type_name, values)}

    def forget(self):
        """So that no repetition finds another's work."""
        self.spark.catalog.clearCache()
        for rdd in list(self.spark.sparkContext._jsc.getPersistentRDDs().values()):
            rdd.unpersist(True)


def settled(frame):
    """Computes a frame and cuts off its plan, which would otherwise grow with every round."""
    return frame.localCheckpoint()


def relaxed(graph, task, length):
    if task.get("tree"):
        raise Unsupported("the adapter finds distances, and no tree")
    arcs = graph.arcs().select(f.col("source").alias("id"), "target", length.alias("length")).cache()
    known = changed = graph.spark.range(task["source"], task["source"] + 1).withColumn("value", f.lit(0.0))
    while not changed.isEmpty():
        offers = changed.join(arcs, "id").select(f.col("target").alias("id"), (f.col("value") + f.col("length")).alias("offer"))
        both = known.select("id", "value").unionByName(offers, allowMissingColumns=True)
        best = both.groupBy("id").agg(f.min("value").alias("before"), f.min("offer").alias("offer"))
        known = settled(best.withColumn("value", f.least("before", "offer")))
        changed = known.where("before IS NULL OR value < before")
    return known


@kernels.offer("a join of the frontier with the edges for each level", JOINS)
def bfs(graph, task, clock):
    with clock:
        hops = relaxed(graph, task, f.lit(1.0))
    return graph.vector("int32", hops, -1)


@kernels.offer("Bellman-Ford from the vertices that changed", JOINS)
def sssp(graph, task, clock):
    with clock:
        distances = relaxed(graph, task, f.col("weight"))
    return graph.vector("float64", distances, np.inf)


@kernels.offer("synchronous power iteration", JOINS)
def pr(graph, task, clock):
    damping, tolerance, rounds = task["damping"], task.get("tolerance"), 0
    with clock:
        arcs = graph.arcs().select(f.col("source").alias("id"), "target").cache()
        degrees = arcs.groupBy("id").agg(f.count("*").alias("degree"))
        start = {"value": f.lit(1 / graph.size), "change": f.lit(np.inf)}
        ranks = settled(graph.nodes.join(degrees, "id", "left").withColumns(start))
        while rounds < task["rounds"]:
            dangling, change = ranks.agg(f.sum(f.when(f.isnull("degree"), f.col("value"))), f.sum("change")).first()
            if tolerance is not None and change < tolerance:
                break
            shares = ranks.join(arcs, "id").groupBy(f.col("target").alias("id"))
            given = shares.agg(f.sum(f.col("value") / f.col("degree")).alias("given"))
            rank = (1 - damping + damping * (dangling or 0)) / graph.size + damping * f.coalesce("given", f.lit(0.0))
            update = {"value": rank, "change": f.abs(rank - f.col("value"))}
            ranks = settled(ranks.join(given, "id", "left").withColumns(update).drop("given"))
            rounds += 1
    return {**graph.vector("float64", ranks, np.nan), "rounds": rounds}


@kernels.offer("propagation of the least id, in Pregel", "GraphX's ConnectedComponents")
def wcc(graph, _task, clock):
    with clock:
        edges, tag = graph.graphx()
        components = graph.spark._jvm.org.apache.spark.graphx.lib.ConnectedComponents.run(edges, tag, tag)
        labels = settled(graph.frame(components, "LONG"))
    clock.convert("isolated-added", "GraphX is given the edges alone; each other vertex is a component of its own")
    return graph.vector("uint32", labels, np.arange(graph.size))


@kernels.offer("synchronous label propagation", JOINS)
def cdlp(graph, task, clock):
    with clock:
        arcs = graph.both_ways().select(f.col("source").alias("id"), "target").cache()
        labels = graph.nodes.withColumn("value", f.col("id"))
        for _ in range(task["rounds"]):
            votes = labels.join(arcs, "id").groupBy(f.col("target").alias("id"), "value").count()
            winner = f.min(f.struct((-f.col("count")).alias("fewer"), "value"))["value"]
            labels = settled(votes.groupBy("id").agg(winner.alias("value")))
    return graph.vector("uint32", labels, np.arange(graph.size))


@kernels.offer("a join of each vertex's neighbours with the edges among them", JOINS)
def lcc(graph, _task, clock):
    with clock:
        near = graph.both_ways().select("source", "target").distinct().cache()
        arcs = graph.arcs().select(f.col("source").alias("a"), f.col("target").alias("b"))
        closed = near.toDF("id", "a").join(arcs, "a").join(near.toDF("id", "b"), ["id", "b"]).groupBy("id").count()
        degrees = near.toDF("id", "a").groupBy("id").agg(f.count("*").alias("degree"))
        share = f.col("count") / (f.col("degree") * (f.col("degree") - 1))
        coefficients = settled(closed.join(degrees, "id").withColumn("value", share))
    return graph.vector("float64", coefficients, 0)


@kernels.offer(
    "intersection of neighbour sets; a three-way join for trust and cycle triangles",
    f"GraphX's TriangleCount; {JOINS} for trust and cycle triangles",
)
def tc(graph, task, clock):
    definition = task["definition"]
    if definition != "undirected" and not graph.directed:
        raise Unsupported(f"the adapter counts {definition} triangles only in a directed graph")
    with clock:
        count = undirected_triangles(graph) if definition == "undirected" else directed_triangles(graph, definition)
    return {"values": Vector("float64", [count])}


def undirected_triangles(graph):
    edges, tag = graph.graphx()
    counter = graph.spark._jvm.org.apache.spark.graphx.lib.TriangleCount
    # An undirected edge is stored once, from its lower end, which is the form that `run` would first shuffle it into.
    counted = (counter.run if graph.directed else counter.runPreCanonicalized)(edges, tag, tag)
    return (graph.frame(counted, "INT").agg(f.sum("value")).first()[0] or 0) // 3


def directed_triangles(graph, definition):
    links = graph.links.select("source", "target")
    paths = links.toDF("a", "b").join(links.toDF("b", "c"), "b")
    if definition == "trust":
        return paths.join(links.toDF("a", "c"), ["a", "c"]).count()
    return paths.join(links.toDF("c", "a"), ["a", "c"]).count() // 3
