"""The parts of a report. Light to import."""

from dataclasses import dataclass, field

from probing_data.suites import SUITES

FORMAT = 1
FINAL = "final"  # the checkpoint that is the model itself


@dataclass(frozen=True)
class DescriptionLength:
    """The cost of sending the training labels by the online code."""

    kbits: float
    compression: float  # the uniform code's length over this one's
    curve: tuple[tuple[int, float], ...]  # rows trained on, and bits a label in the next block


@dataclass(frozen=True)
class Score:
    """How one probe did on the test rows of one task."""

    task: str
    layer: str
    checkpoint: str
    accuracy: float
    loss: float  # mean cross-entropy, in nats
    interval: tuple[float, float]  # 95%, of the accuracy
    coverage: float  # share of test rows whose words the model all knew
    covered_accuracy: float | None  # on those rows
    majority: float  # accuracy of always answering the commonest training label
    dev_accuracy: float
    macro_f1: float
    vocabulary: float  # accuracy of answering only by whether each word is known
    covered_majority: float | None  # that baseline on the covered rows
    new_word_accuracy: float | None  # on test rows none of whose words occurs in training
    outcomes: str = field(repr=False)  # which test rows were right, packed
    l2: float | None = None  # the strength that `converged` chose
    epochs: int | None = None  # the epoch that `paper` tested
    unseen_accuracy: float | None = None  # in context: on test sentences that training lacks
    # On request, for the final checkpoint:
    random_weights: float | None = None
    mdl: DescriptionLength | None = None
    control_accuracy: float | None = None
    selectivity: float | None = None
    pair_accuracy: float | None = None


@dataclass(frozen=True)
class Notice:
    """Something that a reader must know before trusting the scores."""

    kind: str
    text: str
    examples: tuple[str, ...] = ()  # apart from the text, because they may be private words


@dataclass(frozen=True)
class LookupSummary:
    """How the tasks' distinct words were found in static vectors."""

    matched: dict[str, int]  # by step of the lookup
    unknown: int
    unknown_examples: tuple[str, ...]


@dataclass(frozen=True)
class CheckpointRecord:
    name: str
    fingerprint: str
    covered: dict[str, str] = field(repr=False)  # by task: the covered test rows, packed
    lookup: LookupSummary | None = None


@dataclass(frozen=True)
class ModelRecord:
    name: str
    format: str
    fingerprint: str
    layers: dict[str, int]  # the width of each probed layer, from the lowest up
    pooling: str | None = None


@dataclass(frozen=True)
class TaskRecord:
    id: str
    name: str
    suite: str
    checksum: str
    classes: int
    rows: dict[str, int]  # by split
    new_words: float  # share of test rows none of whose words occurs in training
    random_vectors: float
    spelling: float
    seen_sentences: float | None = None  # in context: share of test rows with a training sentence
    sentences: tuple[int, ...] | None = field(default=None, repr=False)  # of each test row

    @property
    def is_private(self) -> bool:
        return self.suite not in SUITES


@dataclass(frozen=True)
class Erasure:
    """The accuracy on `task`, at its best layer, once the concept of another one is removed."""

    erased: str
    task: str
    accuracy: float


@dataclass(frozen=True)
class ClassScore:
    label: str
    rows: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Mistake:
    text: str
    label: str
    answer: str
    confidence: float


@dataclass(frozen=True)
class Details:
    """A closer look at a task's best layer. It quotes the task's words and labels."""

    layer: str
    labels: tuple[str, ...]
    confusion: tuple[tuple[int, int, int], ...]  # label, answer and rows, where there are any
    classes: tuple[ClassScore, ...]
    errors: tuple[Mistake, ...]
    map: tuple[tuple[float, float, int, str], ...]  # x, y, label and word
