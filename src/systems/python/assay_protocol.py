"""The adapter's side of the line protocol (docs/systems/adapters.md), with the standard library alone.

Import this before the system's own library: from then on, whatever is printed goes to the log, not among the replies.

An engine is an object with `introduction`, the reply to `hello`, and a method for each `op` that it has, which is given
the request and returns the fields of the reply. A `-` in an `op` is `_` in its method. A `Vector` among those
fields, at any depth, is sent as a part.
"""

import array
import gc
import json
import os
import platform
import sys
import time
import traceback

PROTOCOL = 1
ROWS = "application/vnd.graph-assay.rows+json"
# How many triangles of each definition a triad holds, by its name in Davis and Leinhardt's census.
TRIANGLES_IN_TRIAD = {
    "trust": {"030T": 1, "120D": 2, "120U": 2, "120C": 1, "210": 3, "300": 6},
    "cycle": {"030C": 1, "120C": 1, "210": 1, "300": 2},
}
_TYPE_CODES = {"int32": "i", "uint32": "I", "float64": "d"}

# A library refuses with other exceptions, or from its own files.
_SLIPS = (TypeError, NameError, AttributeError, LookupError, OSError, EOFError)
_OUR_SOURCES = os.environ.get("ASSAY_ADAPTER_SOURCES")

_replies = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)


class Unsupported(Exception):
    """The system cannot do this, or only with a loop of ours over the data."""


class Vector:
    """Numbers for a reply: any iterable, or a NumPy array."""

    def __init__(self, type_name, values):
        self.type_name = type_name
        self.values = values

    def send(self, request_id, name):
        code = _TYPE_CODES[self.type_name]
        packed = self.values.astype(code) if hasattr(self.values, "astype") else array.array(code, self.values)
        data = packed.tobytes()
        _write({"id": request_id, "part": name, "bytes": len(data)}, data)
        return {"file": name, "type": self.type_name}


class Clock:
    """Times the system's work in `with clock:` blocks, and collects how its definitions were converted."""

    def __init__(self):
        self.seconds = 0.0
        self.cpu_seconds = 0.0
        self.conversions = []

    def __enter__(self):
        self._cpu_start = time.process_time()
        self._start = time.perf_counter()

    def __exit__(self, *_):
        self.seconds += time.perf_counter() - self._start
        self.cpu_seconds += time.process_time() - self._cpu_start

    def convert(self, name, reason):
        self.conversions.append({"name": name, "reason": reason})


class Kernels:
    """A system's kernels. Each takes the loaded graph, the task and a `Clock`, and returns the fields of the reply."""

    def __init__(self, in_process=True):
        """Without `in_process`, other processes do the work, and this one's CPU time says nothing of it."""
        self._in_process = in_process
        self.offers = []
        self._functions = {}

    def offer(self, algorithm, implementation, variant=None, **more):
        """Decorates a function that is named after its kernel. With a `variant`, it is also offered under that name."""

        def register(function):
            offer = {"kernel": function.__name__, "algorithm": algorithm, "implementation": implementation, **more}
            self.offers += [offer, {**offer, "variant": variant}] if variant else [offer]
            self._functions[function.__name__] = function
            return function

        return register

    def run(self, graph, vertices, task):
        if task["kernel"] not in self._functions:
            raise Unsupported(f"it has no {task['kernel']}")
        # Native code may take a vertex on trust.
        for source in [task["source"]] if "source" in task else task.get("sources", []):
            if not 0 <= source < vertices:
                raise ValueError(f"cannot start at vertex {source}: the graph has {vertices} vertices, numbered from 0")
        clock = Clock()
        fields = self._functions[task["kernel"]](graph, task, clock)
        cpu = {"cpuSeconds": clock.cpu_seconds} if self._in_process else {}
        return {**fields, **cpu, "seconds": clock.seconds, "conversions": clock.conversions}


def converges_surely(task):
    """Whether a `pr` task meets its tolerance within its rounds on any graph: round k moves the ranks by under 2·d^k."""
    return task.get("tolerance") is not None and 2 * task["damping"] ** task["rounds"] < task["tolerance"]


def read_pairs(request):
    """A `load` in the format `pairs`, as arrays: source and target in turn, and the weights or None."""
    edges = request["graph"]["edges"]
    weights = _read_array(request["weightsPath"], "d", edges) if request["graph"]["weighted"] else None
    return _read_array(request["path"], "I", 2 * edges), weights


def _read_array(path, code, count):
    values = array.array(code)
    if os.path.getsize(path) < count * values.itemsize:
        raise EOFError("a file of the graph ends before its last edge")
    with open(path, "rb") as file:
        values.fromfile(file, count)
    return values


def _introduce(engine):
    configuration = {"runtime": f"Python {platform.python_version()}", **engine.introduction.get("configuration", {})}
    return {"capabilities": [], **engine.introduction, "configuration": configuration, "protocol": PROTOCOL}


def _answer(engine, request):
    op = request["op"]
    if op == "noop":
        return {}
    if op == "footprint":
        gc.collect()
    method = getattr(engine, op.replace("-", "_"), None)
    if not callable(method):
        raise Unsupported(f"it has no {op}")
    return _with_parts(method(request) or {}, request["id"], "reply")


def _with_parts(value, request_id, name):
    if isinstance(value, dict):
        return {key: _with_parts(field, request_id, f"{name}.{key}") for key, field in value.items()}
    return value.send(request_id, name) if isinstance(value, Vector) else value


def _write(message, data=b""):
    _replies.write(json.dumps(message).encode() + b"\n")
    _replies.write(data)
    _replies.flush()


def _is_ours(error):
    """Whether it is a bug in an adapter that comes with graph-assay."""
    raiser = traceback.extract_tb(error.__traceback__)[-1].filename
    return bool(_OUR_SOURCES) and isinstance(error, _SLIPS) and raiser.startswith(_OUR_SOURCES + os.sep)


def serve(open_engine):
    """Answers requests in order until the input ends. `open_engine` makes the engine from the `hello`."""
    engine = None
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            if request["op"] == "hello":
                engine = open_engine(request)
                reply = _introduce(engine)
            else:
                reply = _answer(engine, request)
        except Unsupported as error:
            reply = {"error": {"message": str(error), "unsupported": True}}
        except Exception as error:
            traceback.print_exc()
            fatal = engine is None or isinstance(error, MemoryError)
            reply = {"error": {"message": f"{type(error).__name__}: {error}", "fatal": fatal, "harness": _is_ours(error)}}
        _write({**reply, "id": request["id"]})
    if hasattr(engine, "close"):
        engine.close()
