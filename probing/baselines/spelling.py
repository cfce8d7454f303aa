"""What a word's letters give away: a linear model of its counts of character n-grams."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from probing.arrays import Floats
from probing.probes.converged import tune
from probing.probes.examples import EncodedTask, Examples
from probing.probes.linear import cross_entropy
from probing.probes.logistic import FeatureBlock, LogisticRegression

LONGEST = 4
MOST_NGRAMS = 5000
L2_PATH = (1e-2, 1e-3, 1e-4)
RIDGE_L2_PATH = (1.0, 0.1, 1e-2, 1e-3, 1e-4)
TOLERANCE = 1e-4
EDGE = "\n"  # no word holds one


def spelling_logits(words: Sequence[str], task: EncodedTask) -> Floats:
    """Of the test rows. `task` is over the `words`, of which those in training come first."""
    counts = ngram_counts(words, trained=int(task.train.targets.max()) + 1)
    return (_classify if task.has_classes else _regress)(counts, task)


def _classify(counts: csr_array, task: EncodedTask) -> Floats:
    distinct = (np.unique(targets, return_inverse=True) for targets in task.train.targets)
    columns = [FeatureBlock(counts[used], rows) for used, rows in distinct]
    solver = LogisticRegression(columns, task.train.labels, len(task.classes))

    def logits(examples: Examples) -> Floats:
        parts = zip(solver.spans, examples.targets, strict=True)
        products = (solver.theta[:, span] @ counts[targets].T for span, targets in parts)
        return sum(products, solver.theta[:, -1:])

    tune(solver, lambda: cross_entropy(logits(task.dev), task.dev.labels), L2_PATH, TOLERANCE)
    return logits(task.test)


def _regress(counts: csr_array, task: EncodedTask) -> Floats:
    """Ridge regression, by an iterative solver, since the counts are sparse."""
    from scipy.sparse.linalg import LinearOperator, lsqr

    train, dev, test = (
        hstack([counts[targets] for targets in split.targets], "csr", float)
        for split in task.splits
    )
    centre, mean = train.mean(axis=0), task.train.labels.mean()
    centred = LinearOperator(
        train.shape,
        lambda x: train @ x - centre @ x,
        lambda y: y @ train - y.sum() * centre,
        dtype=float,
    )
    tried = [
        lsqr(centred, task.train.labels - mean, damp=(l2 * len(task.train)) ** 0.5)[0]
        for l2 in RIDGE_L2_PATH
    ]
    best = min(tried, key=lambda w: np.mean((dev @ w - centre @ w + mean - task.dev.labels) ** 2))
    return np.asarray([test @ best - centre @ best + mean])


def ngram_counts(words: Sequence[str], trained: int) -> csr_array:
    """Words × the n-grams that are commonest in the first `trained` words, edges included."""
    text = "".join(f"{EDGE}{word}{EDGE}" for word in words)
    _, letters = np.unique(np.frombuffer(text.encode("utf-32-le"), np.uint32), return_inverse=True)
    word_at = np.repeat(np.arange(len(words)), [len(word) + 2 for word in words])
    rows, ngrams, numbered, starting_at = [], [], 0, np.zeros_like(letters)
    for n in range(LONGEST):
        longer = starting_at[: len(letters) - n] * (letters.max() + 1) + letters[n:]
        distinct, starting_at = np.unique(longer, return_inverse=True)
        within = np.flatnonzero(word_at[: len(longer)] == word_at[n:])
        rows.append(word_at[within])
        ngrams.append(numbered + starting_at[within])
        numbered += len(distinct)
    cells = np.concatenate(rows), np.concatenate(ngrams)
    counts = csr_array((np.ones(len(cells[0]), np.float32), cells), (len(words), numbered))
    totals: Floats = counts[:trained].sum(axis=0)
    commonest = np.argsort(-totals, kind="stable")[: min(MOST_NGRAMS, np.count_nonzero(totals))]
    return counts[:, commonest]
