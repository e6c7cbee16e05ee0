"""GraphForge behind the line protocol."""

import json
import math
import time
from decimal import Decimal
from pathlib import Path

import assay_protocol  # First, so that nothing a library prints is taken for a reply.
import graphforge
from graphforge_bulk import new_operation, pair_batches, table_batches
from graphforge_kernels import Graph, kernels

DIALECT = "cypher-graphforge"
# As in the makers' own scale ladder.
PUBLISH_ROWS = 2**20
# It keeps the loops and duplicates of raw tuples, which change the answer of every other kernel.
INDIFFERENT_TO_DUPLICATES = ("bfs", "sssp", "wcc")


def plain(cell):
    """What JSON lacks becomes text: NaN and the infinities by name, bytes in hexadecimal and times in ISO 8601."""
    if isinstance(cell, (float, Decimal)):
        return float(cell) if math.isfinite(cell) else json.dumps(float(cell))
    if cell is None or isinstance(cell, (int, str)):
        return cell
    if isinstance(cell, (list, tuple)):
        return [plain(item) for item in cell]
    if isinstance(cell, dict):
        return {key: plain(item) for key, item in cell.items()}
    if isinstance(cell, bytes):
        return cell.hex()
    return cell.isoformat() if hasattr(cell, "isoformat") else str(cell)


class GraphForge:
    def __init__(self, hello):
        self.project = graphforge.GraphForge(hello["dataFolder"])
        # What kind of graph it holds. This outlasts a restart.
        self.note = Path(f"{hello['dataFolder']}.graph.json")
        self.introduction = {
            "name": "graphforge",
            "title": "GraphForge (embedded, on disk)",
            "version": graphforge.__version__,
            "capabilities": [DIALECT, "tables"],
            "graphFormat": "pairs",
            "kernels": kernels.offers,
            "persistent": True,
            "storage": "on disk, as generations of Parquet files",
            "indexes": "its adjacency index (CSR); none on id, since it has no index of properties",
            "configuration": {
                "threads": "GraphForge's own choice; the binding has no setting",
                "load": f"bulk publishes of {PUBLISH_ROWS} rows, then the index; the adapter builds their Arrow outside the clock",
                "identity": "UUIDs made from the ids, and id as a property",
                "results": "fetched whole and written as JSON rows by the adapter, inside the clock",
                "parameters": "bound; each request is prepared inside the clock",
            },
        }

    def load(self, request):
        shape, start, clock = request["graph"], time.perf_counter(), assay_protocol.Clock()
        publish = {"node": self.project.publish_bulk_nodes, "edge": self.project.publish_bulk_edges}
        for kind, table in (table_batches if request["format"] == "tables" else pair_batches)(request, PUBLISH_ROWS):
            operation = new_operation()
            with clock:
                publish[kind](operation, table)
            del table
        with clock:
            self.project.index_adjacency()
        self.note.write_text(json.dumps(shape), encoding="utf-8")
        return {"conversionSeconds": time.perf_counter() - start - clock.seconds}

    def execute(self, request):
        if request["dialect"] != DIALECT:
            raise assay_protocol.Unsupported(f"it does not speak {request['dialect']}")
        return self.project.execute(request["text"], request.get("parameters"))

    def query(self, request):
        table = self.execute(request)
        rows = list(zip(*(plain(column.to_pylist()) for column in table.columns)))
        return {"mediaType": assay_protocol.ROWS, "body": json.dumps({"columns": table.column_names, "rows": rows})}

    def update(self, request):
        if request["text"] == "BEGIN TRANSACTION":
            raise assay_protocol.Unsupported("each statement is a transaction, so a write must be one statement")
        self.execute(request)

    def task(self, request):
        shape, task = json.loads(self.note.read_text(encoding="utf-8")), request["task"]
        if shape["raw"] and task["kernel"] not in INDIFFERENT_TO_DUPLICATES:
            kept = "the database keeps the loops and duplicates of raw tuples"
            raise assay_protocol.Unsupported(f"{kept}, and {task['kernel']} is defined without")
        graph = Graph(self.project, shape["vertices"], shape["directed"], shape["weighted"])
        return kernels.run(graph, graph.vertices, task)

    def close(self):
        self.project.close()


assay_protocol.serve(GraphForge)
