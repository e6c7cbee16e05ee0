"""Times igraph or NetworKit on one thread, for kernels.ts.

Usage: kernel-libraries.py igraph|networkit JOB.json
Prints, for each case of the job that the library has, its CPU seconds and a figure that sums up its answer.
"""

import json
import statistics
import sys
import time

import numpy as np


def finite_sum(lists):
    """NetworKit gives the greatest double for an unreached vertex, and igraph infinity."""
    values = np.array(lists, dtype=np.float64)
    return values[values < 1e300].sum()


def hops(layers):
    """The sum of all hops, from where each layer starts."""
    return np.dot(np.diff(layers), np.arange(len(layers) - 1))


def igraph_cases(job, sources, targets, weights, wedges):
    import igraph

    graph = igraph.Graph(n=job["vertices"], edges=np.column_stack([sources, targets]))
    graph.es["weight"] = weights.tolist()
    roots = job["roots"]
    def components():
        # igraph remembers that a graph is connected, and would then answer without a search.
        graph.__invalidate_cache()
        return igraph.GraphBase.connected_components(graph)

    return {
        "bfs": (lambda: [graph.bfs(root) for root in roots], lambda searches: sum(hops(each[1]) for each in searches)),
        "sssp": (lambda: [graph.distances(root, weights="weight")[0] for root in roots], finite_sum),
        # Its solver takes no tolerance, and stops at 1e-10.
        "pr-fine": (lambda: graph.pagerank(damping=job["damping"]), max),
        # The base class leaves out the Python that wraps the labels in a clustering.
        "wcc": (components, lambda labels: len(set(labels))),
        # Its label propagation takes no limit of rounds, and needs minutes on a road network.
        "lcc": (lambda: graph.transitivity_local_undirected(mode="zero"), sum),
        # It halves the scores of an undirected graph.
        "bc": (lambda: graph.betweenness(sources=roots), lambda scores: 2 * sum(scores)),
        "tc": (graph.transitivity_undirected, lambda ratio: round(ratio * wedges.sum() / 3)),
    }


def networkit_cases(job, sources, targets, weights, wedges):
    import networkit as nk

    nk.setNumberOfThreads(1)
    nk.setSeed(1, False)
    graph = nk.GraphFromCoo((sources, targets), n=job["vertices"])
    weighted = nk.GraphFromCoo((weights, (sources, targets)), n=job["vertices"], weighted=True)
    roots = job["roots"]

    def searches(algorithm, over):
        return (
            lambda: [algorithm(over, root, storePaths=False).run() for root in roots],
            lambda runs: finite_sum([run.getDistances() for run in runs]),
        )

    def pagerank(tolerance):
        def run():
            ranking = nk.centrality.PageRank(graph, job["damping"], tolerance)
            ranking.norm = nk.centrality.Norm.L1_NORM
            return ranking.run()

        # It loses the rank of isolated vertices, which only scales the rest.
        return run, lambda ranking: max(ranking.scores()) / sum(ranking.scores())

    def clustering():
        return nk.centrality.LocalClusteringCoefficient(graph, turbo=True).run()

    return {
        "bfs": searches(nk.distance.BFS, graph),
        "sssp": searches(nk.distance.Dijkstra, weighted),
        "pr": pagerank(job["tolerance"]),
        "pr-fine": pagerank(job["fineTolerance"]),
        "wcc": (lambda: nk.components.ConnectedComponents(graph).run(), lambda run: run.numberOfComponents()),
        "cdlp": (lambda: nk.community.PLP(graph, maxIterations=job["cdlpRounds"]).run(), None),
        "lcc": (clustering, lambda run: sum(run.scores())),
        # It takes no sources, and draws as many of its own, some of them isolated.
        "bc": (lambda: nk.centrality.EstimateBetweenness(graph, len(roots)).run(), None),
        "tc": (clustering, lambda run: round(np.dot(run.scores(), wedges) / 3)),
    }


def measure(job, run):
    times = []
    while len(times) < job["maxTrials"] and sum(times) < job["enoughSeconds"]:
        start = time.process_time()
        answer = run()
        times.append(time.process_time() - start)
    return statistics.median(times), answer


def main(library, job_file):
    with open(job_file, encoding="utf-8") as file:
        job = json.load(file)
    offsets = np.fromfile(job["offsets"], np.uint32)
    neighbours = np.fromfile(job["targets"], np.uint32)
    weights = np.fromfile(job["weights"], np.float64)
    degrees = np.diff(offsets.astype(np.int64))
    sources = np.repeat(np.arange(job["vertices"], dtype=np.uint64), degrees)
    once = sources < neighbours
    edges = sources[once], neighbours[once].astype(np.uint64), weights[once]
    cases = {"igraph": igraph_cases, "networkit": networkit_cases}[library](job, *edges, degrees * (degrees - 1) / 2)
    measured, timings = {}, {}
    for name in filter(cases.__contains__, job["cases"]):
        run, sum_up = cases[name]
        # One call can serve two cases.
        if run not in measured:
            measured[run] = measure(job, run)
        seconds, answer = measured[run]
        timings[name] = {"seconds": seconds, **({"summary": float(sum_up(answer))} if sum_up else {})}
    print(json.dumps(timings))


if __name__ == "__main__":
    main(*sys.argv[1:])
