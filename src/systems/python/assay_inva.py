"""INVA's operations (docs/suites/inva.md) for an adapter on assay_protocol.py, with the standard library alone."""

import math

from assay_protocol import Unsupported, Vector

# Entries. A longer vector goes as a part, which is cheaper than its JSON.
INLINE_LIMIT = 256
_VECTOR_TYPES = {"nodes": "int32", "sources": "int32", "targets": "int32"} | dict.fromkeys(
    ["values", "x", "y"], "float64"
)


class Operations:
    """A system's operations. Each takes the adapter's state and the request, and returns the answer if it has one.

    An answer may hold `conversions`, which gives the reason for each by its name.
    """

    def __init__(self):
        self._functions = {}
        self._undirected_only = []

    def add(self, function):
        """Decorates a function that is named after its operation."""
        self._functions[function.__name__.replace("_", "-")] = function
        return function

    def add_undirected(self, function):
        self._undirected_only.append(function.__name__.replace("_", "-"))
        return self.add(function)

    def offer(self, *sources):
        """The `inva` of the reply to `hello`, given the adapter's own files from src/systems."""
        return {
            "format": "csv",
            "operations": [name for name in self._functions if name != "read-back"],
            "undirectedOnly": self._undirected_only,
            "sources": [f"src/systems/{path}" for path in sources],
        }

    def run(self, state, request):
        if request["operation"] not in self._functions:
            raise Unsupported(f"it has no {request['operation']}")
        answer = self._functions[request["operation"]](state, request) or {}
        conversions = [{"name": name, "reason": reason} for name, reason in answer.pop("conversions", {}).items()]
        return {"answer": {key: _for_wire(key, value) for key, value in answer.items()}, "conversions": conversions}


def _for_wire(key, value):
    if key not in _VECTOR_TYPES:
        return _defined(value)
    if len(value) > INLINE_LIMIT:
        return Vector(_VECTOR_TYPES[key], value)
    return [_defined(float(entry)) for entry in value]


def _defined(value):
    """JSON has no NaN or infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def attributes_of(request, table):
    """The types of a table's attributes in a `load-network`, by name and in the order of the columns."""
    return {each["name"]: each["type"] for each in request["network"]["attributes"] if each["of"] == table}
