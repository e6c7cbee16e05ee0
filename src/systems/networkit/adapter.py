"""NetworKit behind the line protocol."""

import assay_protocol  # First, so that nothing a library prints is taken for a reply.
import networkit as nk
from networkit_attributes import operations
from networkit_graph import LoadedGraph
from networkit_kernels import kernels
from networkit_network import Exploration


class NetworKit:
    def __init__(self, hello):
        if hello.get("threads"):
            nk.setNumberOfThreads(hello["threads"])
        self.graph = self.exploration = None
        self.introduction = {
            "name": "networkit",
            "title": "NetworKit (from Python, in memory)",
            "version": nk.__version__,
            "graphFormat": "pairs",
            "kernels": kernels.offers,
            "inva": operations.offer(
                *(f"networkit/networkit_{part}.py" for part in ["inva", "attributes", "network"]),
                "python/assay_columns.py",
            ),
            "threads": nk.getMaxNumberOfThreads(),
            "storage": "in memory, as a vector of neighbours for each vertex",
            "indexes": "none beyond the adjacency vectors, which a directed graph has in both directions",
            "configuration": {
                "load": "GraphFromCoo on binary pairs; a weighted graph is built twice, with and without its weights",
                "INVA": "NumPy reads the CSV files inside the load's clock, and holds and computes the attributes",
                "raw tuples": "loops and duplicates are removed from the graph without weights, inside the load's clock",
            },
        }

    def load(self, request):
        self.graph = None
        self.graph = LoadedGraph(request["graph"], *assay_protocol.read_pairs(request))

    def task(self, request):
        return kernels.run(self.graph, self.graph.plain.numberOfNodes(), request["task"])

    def load_network(self, request):
        self.exploration = Exploration(request)

    def interact(self, request):
        return operations.run(self.exploration, request["request"])


assay_protocol.serve(NetworKit)
