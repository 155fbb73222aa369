"""Serves the requests that protocol.ts describes."""

import json
import sys
import time
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix


def dataset(request):
    return _read_dataset(Path(request["data"]), request.get("double", False), request["model"] != "linear")


@lru_cache(maxsize=1)
def _read_dataset(folder, double, has_classes):
    def read(name, dtype):
        return np.fromfile(folder / f"{name}.bin", dtype)

    shape = json.loads((folder / "shape.json").read_text())
    size = (shape["rows"], shape["columns"])
    data = read("data", shape["type"]).astype("float64" if double else shape["type"], copy=False)
    if shape["sparse"]:
        x = csr_matrix((data, read("indices", "int32"), read("indptr", "int32")), size)
    else:
        x = data.reshape(size)
    y = read("y", "float64")
    return x, y.astype("int32") if has_classes else y


def row_weights(request):
    """The weights, scaled to a mean of 1 so that a penalty means what it does without them; or None."""
    path = Path(request["data"]) / "weights.bin"
    if not path.exists():
        return None
    weights = np.fromfile(path, "float64")
    return weights / weights.mean()


def tolerance(request, name="tol"):
    """The keyword argument for the tolerance, or none, so that the peer's default holds."""
    return {name: request["tolerance"]} if "tolerance" in request else {}


def answer(coefficients, intercepts):
    return {"coefficients": np.ravel(coefficients).tolist(), "intercepts": np.ravel(intercepts).tolist()}


def serve(tasks):
    """A task takes a request. It gives the call to time, and a function that reports on the call's value."""
    replies, sys.stdout = sys.stdout, sys.stderr
    prepared = None
    for line in sys.stdin:
        request = json.loads(line)
        if request != prepared:
            call, report = tasks[request["task"]](request)
            prepared = request
        times = []
        while not times or sum(times) < request["repeatFor"]:
            start = time.perf_counter()
            value = call()
            times.append(1000 * (time.perf_counter() - start))
        print(json.dumps({"first": times[0], "best": min(times), "result": report(value)}), file=replies, flush=True)
