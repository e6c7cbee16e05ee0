"""Arrow tables under version 1 of GraphForge's bulk contract, which fixes the columns' order and nullability."""

import os
import uuid

import numpy as np
import pyarrow as pa

LABEL, RELATIONSHIP, WEIGHT = "Node", "LINK", "weight"
# The first byte of a UUID, which keeps the sorts apart.
MARKS = {"node": 0, "edge": 1, "operation": 2}


def uuids(kind, numbers):
    """GraphForge takes only UUIDs of version 7. The number, below 2^48, is in the last six bytes."""
    halves = np.empty((len(numbers), 2), ">u8")
    halves[:, 0] = MARKS[kind] << 56 | 0x7000
    halves[:, 1] = np.asarray(numbers, np.uint64) | np.uint64(1 << 63)
    return pa.Array.from_buffers(pa.binary(16), len(numbers), [None, pa.py_buffer(halves.view(np.uint8))])


def uuid_text(kind, number):
    return str(uuid.UUID(bytes=uuids(kind, [number])[0].as_py()))


def new_operation():
    """Repeating an operation's id is a conflict."""
    return uuid_text("operation", int.from_bytes(os.urandom(6), "big"))


def vertices_of(identities):
    """The numbers in an array of UUIDs."""
    if len(identities) == 0:
        return np.empty(0, np.int64)
    halves = np.frombuffer(identities.buffers()[1], ">u8", 2 * len(identities), 16 * identities.offset)
    return (halves[1::2] & np.uint64(2**48 - 1)).astype(np.int64)


def node_table(first, count):
    ids = np.arange(first, first + count, dtype=np.int64)
    columns = [("node_uuid", uuids("node", ids), True), ("label", pa.repeat(LABEL, count), False)]
    return _table("node", [*columns, ("id", pa.array(ids), True)])


def edge_table(request, first, count):
    """A stretch of a `load` in the format `pairs`. The files are never whole in memory, which would count as its."""
    ends = _read(request["path"], "<u4", 2 * first, 2 * count)
    columns = [
        ("edge_uuid", uuids("edge", np.arange(first, first + count)), True),
        ("rel_type", pa.repeat(RELATIONSHIP, count), False),
        ("source_uuid", uuids("node", ends[0::2]), False),
        ("target_uuid", uuids("node", ends[1::2]), False),
    ]
    if request["graph"]["weighted"]:
        columns.append((WEIGHT, pa.array(_read(request["weightsPath"], "<f8", first, count)), True))
    return _table("edge", columns)


def _read(path, type_name, first, count):
    values = np.fromfile(path, type_name, count, offset=first * np.dtype(type_name).itemsize)
    if len(values) < count:
        raise EOFError("a file of the graph ends before its last edge")
    return values


def _table(kind, columns):
    metadata = {
        "graphforge.bulk_contract_version": "1",
        "graphforge.bulk_kind": kind,
        "graphforge.row_order": "logical_input_order",
    }
    schema = pa.schema([pa.field(name, values.type, nullable) for name, values, nullable in columns], metadata)
    return pa.Table.from_arrays([values for _, values, _ in columns], schema=schema)
