"""The names and shapes of a TextCNN's parts."""

WINDOWS = (3, 4, 5)
DEPTHS = (1, 2)
EMBEDDING = "embedding"
OUTPUT = "output"
MARK = "linspector-textcnn"  # the one key in a saved model's metadata


def set_name(depth: int, window: int) -> str:
    return f"L{depth}-{window}"


KERNEL_SETS = {set_name(depth, window): (depth, window) for depth in DEPTHS for window in WINDOWS}
POOLED_SETS = tuple(set_name(DEPTHS[-1], window) for window in WINDOWS)


def shapes(words: int, dimensions: int, kernels: int, labels: int) -> dict[str, tuple[int, ...]]:
    """Return the shape of every weight. A convolution's is inputs × window × kernels.

    The embedding has `words` rows of `dimensions`, each set has `kernels` kernels, and the output
    has `labels` classes.
    """
    found: dict[str, tuple[int, ...]] = {EMBEDDING: (words, dimensions)}
    for name, (depth, window) in KERNEL_SETS.items():
        found[f"{name}.weight"] = (dimensions if depth == 1 else kernels, window, kernels)
        found[f"{name}.bias"] = (kernels,)
    found[f"{OUTPUT}.weight"] = (len(POOLED_SETS) * kernels, labels)
    found[f"{OUTPUT}.bias"] = (labels,)
    return found
