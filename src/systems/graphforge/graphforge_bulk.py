"""Arrow tables under version 1 of GraphForge's bulk contract, which fixes the columns' order and nullability."""

import os
import uuid

import numpy as np
import pyarrow as pa

LABEL, RELATIONSHIP, WEIGHT = "Node", "LINK", "weight"
# The first byte of a UUID, which keeps the sorts apart.
MARKS = {"node": 0, "edge": 1, "operation": 2}


def uuids(kind, numbers, table=0):
    """GraphForge takes only UUIDs of version 7. A number's low 48 bits come last, and the rest after its table's."""
    numbers = np.asarray(numbers).astype(np.uint64)
    halves = np.empty((len(numbers), 2), ">u8")
    halves[:, 0] = numbers >> np.uint64(48) << np.uint64(16) | np.uint64(MARKS[kind] << 56 | table << 32 | 0x7000)
    halves[:, 1] = numbers & np.uint64(2**48 - 1) | np.uint64(1 << 63)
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


def pair_batches(request, rows):
    """A `load` in the format `pairs`. The files are never whole in memory, which would count as its."""
    shape = request["graph"]
    for first in range(0, shape["vertices"], rows):
        ids = np.arange(first, min(first + rows, shape["vertices"]), dtype=np.int64)
        yield _nodes(LABEL, uuids("node", ids), {"id": pa.array(ids)})
    for first in range(0, shape["edges"], rows):
        yield _pairs(request, first, min(rows, shape["edges"] - first))


def table_batches(request, rows):
    """A `load` in the format `tables`."""
    import pyarrow.parquet as pq

    places = {table["name"]: place for place, table in enumerate(request["tables"])}
    for place, table in enumerate(request["tables"]):
        first = 0
        for batch in pq.ParquetFile(table["path"]).iter_batches(rows):
            columns = dict(zip(batch.schema.names, batch.columns))
            if table.get("ends"):
                keys = zip(("source", "target"), table["ends"])
                ends = [uuids("node", columns.pop(key), places[label]) for key, label in keys]
                yield _edges(table["name"], uuids("edge", np.arange(first, first + len(batch)), place), ends, columns)
            else:
                yield _nodes(table["name"], uuids("node", columns["id"], place), columns)
            first += len(batch)


def _pairs(request, first, count):
    ends = _read(request["path"], "<u4", 2 * first, 2 * count)
    weighted = request["graph"]["weighted"]
    weights = {WEIGHT: pa.array(_read(request["weightsPath"], "<f8", first, count))} if weighted else {}
    identities = uuids("edge", np.arange(first, first + count))
    return _edges(RELATIONSHIP, identities, [uuids("node", ends[0::2]), uuids("node", ends[1::2])], weights)


def _nodes(label, identities, properties):
    keys = [("node_uuid", identities, True), ("label", pa.repeat(label, len(identities)), False)]
    return _table("node", keys, properties)


def _edges(relationship, identities, ends, properties):
    keys = [
        ("edge_uuid", identities, True),
        ("rel_type", pa.repeat(relationship, len(identities)), False),
        ("source_uuid", ends[0], False),
        ("target_uuid", ends[1], False),
    ]
    return _table("edge", keys, properties)


def _read(path, type_name, first, count):
    values = np.fromfile(path, type_name, count, offset=first * np.dtype(type_name).itemsize)
    if len(values) < count:
        raise EOFError("a file of the graph ends before its last edge")
    return values


def _table(kind, keys, properties):
    columns = [*keys, *((name, properties[name], True) for name in sorted(properties))]
    metadata = {
        "graphforge.bulk_contract_version": "1",
        "graphforge.bulk_kind": kind,
        "graphforge.row_order": "logical_input_order",
    }
    schema = pa.schema([pa.field(name, values.type, nullable) for name, values, nullable in columns], metadata)
    return kind, pa.Table.from_arrays([values for _, values, _ in columns], schema=schema)
