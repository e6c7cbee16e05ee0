"""Draws a graph's parts on the executors, cleans it by a shuffle, writes it as Parquet and hashes what was written.

Its argument is the file of the job, to which it adds `result` or `failure`. Attributes are called v0, v1… and e0, e1…
until they are written, so that no name of the user's is ever parsed.
"""

import contextlib
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import traceback

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import functions as f
from spark_session import open_session

TYPES = {"integer": "long", "float": "double", "boolean": "boolean", "string": "string"}
# Spark then never changes a partitioning that the hash depends on.
SETTINGS = {"spark.sql.adaptive.enabled": "false", "spark.sql.execution.arrow.maxRecordsPerBatch": "65536"}


@contextlib.contextmanager
def started(command, task):
    """graph-assay at work on one task. A task whose process fails is failed, however much it has given."""
    with tempfile.TemporaryFile() as log:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log) as process:
            with contextlib.suppress(BrokenPipeError):
                process.stdin.write(json.dumps(task).encode() + b"\n")
                process.stdin.flush()
                yield process
        if process.returncode != 0:
            log.seek(0)
            raise RuntimeError(f"graph-assay failed on an executor: {' '.join(log.read(600).decode().split())}")


def drawn(spark, job, tasks, columns):
    """The rows of `tasks`, which maps a number below its length to a task, with a partition for each."""
    count, task_of = tasks
    command, names = job["command"], [name for name, _ in columns]

    def draw(batches):
        for number in (number for batch in batches for number in batch.column(0).to_pylist()):
            with started(command, task_of(number)) as process:
                while process.stdout.peek(1):
                    for batch in pa.ipc.open_stream(process.stdout):
                        yield batch.rename_columns(names)

    return spark.range(count, numPartitions=count).mapInArrow(draw, ", ".join(map(" ".join, columns)))


def columns_of(prefix, fields):
    return [(f"{prefix}{at}", TYPES[field["type"]]) for at, field in enumerate(fields)]


def bucket(vertex):
    """As docs/reference/graph-files.md defines it: FNV-1a over the id's eight bytes, folded to twelve bits."""
    value = f.lit(2166136261).cast("long")
    for shift in range(0, 64, 8):
        value = (value.bitwiseXOR(f.shiftright(vertex, shift).bitwiseAND(255)) * 16777619).bitwiseAND(0xFFFFFFFF)
    return value.bitwiseXOR(f.shiftright(value, 12)).bitwiseAND(4095)


def cleaned(raw, job):
    """A row for each pair: its least attributes, its `copies`, and how many of them are `alike` the least."""
    if not job["directed"]:
        raw = raw.withColumns({"source": f.least("source", "target"), "target": f.greatest("source", "target")})
    raw = raw.repartition(job["partitions"], "source", "target")
    names = [f"e{at}" for at in job["edgeOrder"]]
    variants = raw.groupBy("source", "target", *names).agg(f.count("*").alias("alike"))
    if not names:
        return variants.withColumn("copies", f.col("alike"))
    # Spark would put a missing value first.
    order = [key for name in names for key in (f.isnull(name).alias(f"no_{name}"), name)]
    pairs = variants.groupBy("source", "target").agg(
        f.min(f.struct(*order, "alike")).alias("least"), f.sum("alike").alias("copies")
    )
    return pairs.select("source", "target", "copies", "least.*")


def counts_of(pairs):
    edge = f.col("source") != f.col("target")
    totals = {
        "raw": f.col("copies"),
        "unique": f.when(edge, 1),
        "selfLoops": f.when(~edge, f.col("copies")),
        "duplicates": f.when(edge, f.col("copies") - 1),
        "conflictingDuplicates": f.when(edge, f.col("copies") - f.col("alike")),
    }
    row = pairs.agg(*(f.sum(total).alias(name) for name, total in totals.items())).first()
    return {name: row[name] or 0 for name in totals}


def written(spark, frame, folder, names):
    """Writes a table, and gives it as it reads back."""
    frame.toDF(*names).write.parquet(f"file://{folder}")
    return spark.read.parquet(f"file://{folder}").toDF(*frame.columns)


def digests_of(vertices, edges, job):
    command = job["command"]
    task = {"kind": "hash", "vertexFields": job["vertexFields"], "edgeFields": job["edgeFields"]}

    def digest(batches):
        first = next(batches, None)
        if first is None:
            return
        with started(command, task) as process:
            with pa.ipc.new_stream(process.stdin, first.schema) as stream:
                stream.write_batch(first)
                for batch in batches:
                    stream.write_batch(batch)
            process.stdin.close()
            digests = process.stdout.read().decode()
        yield pa.record_batch({"digests": [digests]})

    rows = vertices.select(f.col("id").alias("source"), f.lit(-1).cast("long").alias("target"), *vertices.columns[1:])
    rows = rows.unionByName(edges, allowMissingColumns=True).repartition(job["partitions"], bucket(f.col("source")))
    found = rows.sortWithinPartitions("source", "target").mapInArrow(digest, "digests string").collect()
    return [json.loads(row.digests) for row in found]


def checksum(path):
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return {"path": path, "bytes": os.path.getsize(path), "sha256": digest.hexdigest()}


def files_of(spark, folder):
    paths = [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.endswith(".parquet")]
    return spark.sparkContext.parallelize(paths).map(checksum).collect()


def generate(spark, job):
    seconds = {}

    def step(name, work):
        start = time.perf_counter()
        result = work()
        seconds[name] = seconds.get(name, 0) + time.perf_counter() - start
        return result

    recipe, parts, folders = job["recipe"], job["parts"], job["folders"]
    attributes = columns_of("e", job["edgeFields"])
    tasks = (parts, lambda at: {"kind": "edges", "recipe": recipe, "part": {"index": at + 1, "count": parts}})
    raw = drawn(spark, job, tasks, [("source", "long"), ("target", "long"), *attributes])
    pairs = cleaned(raw, job).persist(StorageLevel.DISK_ONLY)
    counts = step("draw-and-clean", lambda: counts_of(pairs))

    edges = pairs.where("source != target").select(*raw.columns).sortWithinPartitions("source", "target")
    vertices = spark.range(job["vertices"], numPartitions=job["vertexPartitions"])
    if job["vertexFields"]:
        tasks = (1, lambda _: {"kind": "vertices", "recipe": recipe})
        vertices = drawn(spark, job, tasks, [("id", "long"), *columns_of("v", job["vertexFields"])])
    edges = step("write-parquet", lambda: written(spark, edges, folders["edges"], job["columns"]["edges"]))
    vertices = step("write-parquet", lambda: written(spark, vertices, folders["nodes"], job["columns"]["nodes"]))
    pairs.unpersist()
    files = step("write-parquet", lambda: {table: files_of(spark, folder) for table, folder in folders.items()})

    digests = step("hash", lambda: digests_of(vertices, edges, job))
    ends = edges.select(f.explode(f.array("source", "target")))
    linked = step("count-isolated", lambda: ends.distinct().count())
    return {
        "version": spark.version,
        "counts": counts,
        "written": {"vertices": vertices.count(), "edges": edges.count()},
        "isolatedVertices": job["vertices"] - linked,
        "digests": digests,
        "files": files,
        "seconds": seconds,
    }


def cause_of(error):
    """The last line that names an error, out of the many of a Python and a Java stack."""
    lines = re.findall(r"\w*(?:Error|Exception): .*", f"{type(error).__name__}: {error}")
    return lines[-1][:600] if lines else str(error)[:600]


def main(path):
    with open(path, encoding="utf-8") as file:
        job = json.load(file)
    try:
        spark = open_session(job["master"], {**SETTINGS, "spark.sql.shuffle.partitions": str(job["partitions"])})
        outcome = {"result": generate(spark, job)}
        spark.stop()
    except Exception as error:
        if "JAVA_GATEWAY_EXITED" in str(error):
            # Only Java knows why it did not start, and its words are the last in the log.
            sys.exit(1)
        traceback.print_exc()
        outcome = {"failure": cause_of(error)}
    with open(path, "w", encoding="utf-8") as file:
        json.dump({**job, **outcome}, file)


main(sys.argv[1])
