"""Spark behind the line protocol. This process is the driver, and its tables are Parquet in the data folder."""

import json
import os
import re

import assay_protocol  # First, so that nothing a library prints is taken for a reply.
from pyspark.sql import functions as f
from spark_kernels import Graph, kernels
from spark_session import executor_hosts, is_local, open_session

# Spark refuses a smaller heap.
LEAST_HEAP_MEBIBYTES = 480
DISCLOSED = ["spark.driver.memory", "spark.executor.memory", "spark.sql.shuffle.partitions", "spark.sql.adaptive.enabled"]
# Only the harness's timeout ends a job, and a result has an entry for each vertex, however many they are.
UNLIMITED = {"spark.sql.broadcastTimeout": "-1", "spark.driver.maxResultSize": "0"}
QUOTED_OR_PARAMETER = re.compile(r"""('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|--[^\n]*)|\$(?=\w)""", re.DOTALL)


def with_colons(text):
    """Spark spells the protocol's `$name` as `:name`."""
    return QUOTED_OR_PARAMETER.sub(lambda found: found[1] or ":", text)


def heap_of(hello):
    """Half of the memory, since the JVM itself and Python take room beside the heap."""
    memory = hello.get("memoryBytes") or os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return f"{max(LEAST_HEAP_MEBIBYTES, memory >> 21)}m"


class Spark:
    def __init__(self, hello):
        self.folder, threads = hello["dataFolder"], hello.get("threads")
        master = os.environ.get("ASSAY_SPARK_MASTER") or f"local[{threads or os.cpu_count()}]"
        local = is_local(master)
        settings = {"spark.driver.memory": heap_of(hello)} if local else {}
        if threads and not local:
            settings["spark.cores.max"] = str(threads)
        self.spark = open_session(master, {**settings, **UNLIMITED, "spark.sql.warehouse.dir": self.folder})
        self.graph = self.reopen()
        # Executors go on joining, and with them the default parallelism grows.
        cores = self.spark.sparkContext.defaultParallelism if local else threads
        if local:
            self.spark.conf.set("spark.sql.shuffle.partitions", cores)
        place = "local" if local else "on a cluster"
        self.introduction = {
            "name": "spark",
            "title": f"Apache Spark (DataFrames and GraphX, {place})",
            "version": self.spark.version,
            "capabilities": ["sql"],
            "graphFormat": "parquet",
            "persistent": True,
            "kernels": [{**offer, "synchronous": True} for offer in kernels.offers],
            "threads": cores,
            "storage": "Parquet files, which each query and kernel reads anew",
            "indexes": "none",
            "configuration": {
                **{key: self.spark.conf.get(key, None) or "Spark's default" for key in [*DISCLOSED, *UNLIMITED]},
                "Java": self.spark._jvm.System.getProperty("java.version"),
                "load": "the tables are read and written again as Parquet, inside the clock",
                **({} if local else self.cluster()),
            },
        }

    def cluster(self):
        return {
            "machines": str(len(set(executor_hosts(self.spark))) or "unknown"),
            "memory and CPU time": "of the driver alone; the executors are neither measured nor limited",
        }

    def path(self, name):
        return os.path.join(self.folder, name)

    def reopen(self):
        if not os.path.exists(self.path("graph.json")):
            return None
        for table in ("node", "link"):
            self.spark.read.parquet(f"file://{self.path(table)}").createOrReplaceTempView(table)
        with open(self.path("graph.json"), encoding="utf-8") as file:
            return Graph(self.spark, json.load(file))

    def load(self, request):
        shape = request["graph"]
        nodes = self.spark.read.parquet(f"file://{request['verticesPath']}").select("id")
        links = self.spark.read.parquet(f"file://{request['path']}")
        links = links.select("source", "target", *(["weight"] if shape["weighted"] else []))
        if shape["raw"]:
            ends = {"source": f.least("source", "target"), "target": f.greatest("source", "target")}
            pairs = (links if shape["directed"] else links.withColumns(ends)).where("source != target")
            lightest = f.min("weight").alias("weight")
            links = pairs.groupBy("source", "target").agg(lightest) if shape["weighted"] else pairs.distinct()
        for table, frame in (("node", nodes), ("link", links)):
            frame.write.mode("overwrite").parquet(f"file://{self.path(table)}")
        with open(self.path("graph.json"), "w", encoding="utf-8") as file:
            json.dump(shape, file)
        self.graph = self.reopen()

    def query(self, request):
        frame = self.spark.sql(with_colons(request["text"]), request.get("parameters"))
        return {"mediaType": assay_protocol.ROWS, "body": json.dumps({"columns": frame.columns, "rows": frame.collect()})}

    def task(self, request):
        try:
            return kernels.run(self.graph, self.graph.size, request["task"])
        finally:
            self.graph.forget()

    def close(self):
        self.spark.stop()


assay_protocol.serve(Spark)
