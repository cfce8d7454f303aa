"""The same TextCNN as a plain padded PyTorch model. The tests use it as their oracle too.

python -m benchmarks.baselines.textcnn CORPUS EPOCHS
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad
from torch.nn.utils.rnn import pad_sequence

WINDOWS = (3, 4, 5)
PADDING, UNKNOWN = 0, 1
BATCH_ROWS = 50


class PaddedTextCnn(nn.Module):
    def __init__(self, words: int, labels: int, dimensions: int = 128, kernels: int = 64) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, dimensions, padding_idx=PADDING)
        self.first = nn.ModuleList(nn.Conv1d(dimensions, kernels, window) for window in WINDOWS)
        self.second = nn.ModuleList(nn.Conv1d(kernels, kernels, window) for window in WINDOWS)
        self.output = nn.Linear(len(WINDOWS) * kernels, labels)
        self.drop_vectors, self.drop_features = nn.Dropout(0.3), nn.Dropout(0.5)

    def feature_maps(self, ids: Tensor) -> dict[str, Tensor]:
        """Return the activations on `ids` as sentences × kernels × tokens, zero in the padding."""
        real = (ids != PADDING)[:, None]
        vectors = self.drop_vectors(self.embedding(ids)).transpose(1, 2)
        maps = {}
        for window, first, second in zip(WINDOWS, self.first, self.second, strict=True):
            margins = ((window - 1) // 2, window // 2)
            maps[f"L1-{window}"] = first(pad(vectors, margins)).relu() * real
            maps[f"L2-{window}"] = second(pad(maps[f"L1-{window}"], margins)).relu() * real
        return maps

    def forward(self, ids: Tensor) -> Tensor:
        maps = self.feature_maps(ids)
        features = torch.cat([maps[f"L2-{window}"].max(dim=2).values for window in WINDOWS], dim=1)
        return self.output(self.drop_features(features))


def read(path: Path) -> tuple[PaddedTextCnn, list[Tensor], Tensor]:
    rows = [line.lower().split() for line in path.read_text("latin-1").strip().split("\n")]
    words: dict[str, int] = {}
    classes: dict[str, int] = {}
    ids = [torch.tensor([words.setdefault(w, len(words) + 2) for w in row[1:]]) for row in rows]
    labels = [classes.setdefault(row[0].split(":")[0], len(classes)) for row in rows]
    return PaddedTextCnn(len(words) + 2, len(classes)), ids, torch.tensor(labels)


@torch.no_grad()
def predict(model: PaddedTextCnn, sentences: Sequence[Tensor]) -> Tensor:
    model.eval()
    parts = (sentences[at : at + BATCH_ROWS] for at in range(0, len(sentences), BATCH_ROWS))
    return torch.cat([model(pad_sequence(list(part), batch_first=True)) for part in parts])


def train(path: Path, epochs: int) -> None:
    """Train for `epochs` on nine tenths of the corpus `path`, scoring the rest after each."""
    torch.manual_seed(0)
    model, sentences, labels = read(path)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.002)
    count = len(labels) * 9 // 10
    for _ in range(epochs):
        model.train()
        for rows in torch.randperm(count).split(BATCH_ROWS):
            ids = pad_sequence([sentences[row] for row in rows], batch_first=True)
            ids[(torch.rand(ids.shape) < 0.1) & (ids != PADDING)] = UNKNOWN
            optimiser.zero_grad()
            cross_entropy(model(ids), labels[rows]).backward()
            optimiser.step()
        (predict(model, sentences[count:]).argmax(dim=1) == labels[count:]).float().mean()


if __name__ == "__main__":
    train(Path(sys.argv[1]), int(sys.argv[2]))
