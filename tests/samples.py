"""Small made-up inputs, for tests that must pass with no real data."""

import numpy as np

LABELS = ("red", "green", "blue")
# Requests for the queues `vectors` and `models` that need no upload.
EXAMPLE = {"kind": "probe", "language": "de", "suite": "bundled", "tasks": ["case"]}
EXAMPLE |= {"model": {"example": True}}
FOR_MODELS = EXAMPLE | {"analyses": ["control"]}


def write_task(path, words=600):
    """A table of the words `word0`, `word1`, … whose label goes round with their number."""
    path.write_text("".join(f"word{number}\t{LABELS[number % 3]}\n" for number in range(words)))
    return path


def write_vectors(path, words=600, dimensions=8, signal=4.0, filler=0):
    """Vectors that hold `write_task`'s labels, followed by `filler` rows of other words."""
    vectors = np.random.default_rng(0).normal(size=(words + filler, dimensions))
    vectors[np.arange(words), np.arange(words) % 3] += signal
    keys = [f"word{number}" for number in range(words)] + [f"other{n}" for n in range(filler)]
    row = "%s" + " %.4f" * dimensions + "\n"
    rows = (row % (key, *vector) for key, vector in zip(keys, vectors.tolist(), strict=True))
    path.write_text(f"{len(keys)} {dimensions}\n" + "".join(rows))
    return path


def probe_request(client, vectors, task, role="model", **more):
    """Uploads both files, and returns the request that probes the one with the other."""
    uploads = {"model": {"uploads": [client.upload(vectors, role)]}}
    own = {"task_uploads": [client.upload(task, "data")]}
    return {"kind": "probe", "language": "Toy", **uploads, **own, **more}


def checkpoints_request(client, vectors, task, checkpoints, role="model"):
    """`vectors` is the model, and each of its checkpoints too. A `part` is run as a model is."""
    uploads = [client.upload(vectors, "part") for _ in range(checkpoints)]
    return probe_request(client, vectors, task, role, checkpoints=uploads)
