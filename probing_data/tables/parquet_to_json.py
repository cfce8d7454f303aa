"""A program that reads Parquet, and writes its names and then batches of columns as JSON Lines.

It runs apart, because on a damaged file the library's Rust prints a panic or ends the process.
"""

import io
import json
import sys


def _as_text(cell: object) -> str:
    return "" if isinstance(cell, bytes) else str(cell)


if __name__ == "__main__":
    from arro3.io import read_parquet

    sys.stdout = io.TextIOWrapper(sys.stdout.buffer, "utf-8")
    batches = read_parquet(io.BytesIO(sys.stdin.buffer.read()), batch_size=256)
    print(json.dumps(batches.schema.names))
    for batch in batches:
        columns = [column.to_pylist() for column in batch.columns]
        print(json.dumps(columns, ensure_ascii=False, default=_as_text))
