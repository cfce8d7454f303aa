"""Where a saved transformer keeps its config, weights and tokenizer."""

from dataclasses import dataclass
from pathlib import Path

from probing.sources.neural.folder import CONFIG, SAFETENSORS, Folder
from probing_data.errors import InputError
from probing_data.progress import Progress, portion

INDEX = ".index.json"
WEIGHTS = (
    SAFETENSORS,
    SAFETENSORS + INDEX,
    "pytorch_model.bin",
    "pytorch_model.bin" + INDEX,
)
WEIGHT_SUFFIXES = (".safetensors", ".bin", ".pt", ".pth", INDEX)


@dataclass(frozen=True)
class Layout:
    folder: Folder
    prefix: str  # of the files' names: empty, or a folder with its slash
    weights: str | None

    def weight_files(self, progress: Progress) -> list[Path]:
        if self.weights is None:
            raise InputError(
                f"{self.folder.name} has no weights: neither model.safetensors nor "
                "pytorch_model.bin. Save the model with save_pretrained, in PyTorch."
            )
        names = self._shards(self.weights) if self.weights.endswith(INDEX) else [self.weights]
        return [
            self.folder.path(name, portion(progress, n / len(names), (n + 1) / len(names)))
            for n, name in enumerate(names)
        ]

    def _shards(self, index: str) -> list[str]:
        listing = self.folder.json(index)
        places = listing.get("weight_map")
        if not isinstance(places, dict) or not places:
            raise InputError(
                f"{index} of {self.folder.name} lists no weights. Save or download the model again."
            )
        names = sorted({f"{self.prefix}{shard}" for shard in places.values()})
        match listing:
            case {"metadata": {"total_size": int(size)}}:
                self.folder.check_room(self.folder.names.intersection(names), size)
        return names


def find_layout(folder: Folder, member: str | None) -> Layout | None:
    """The transformer in `folder`, if any. `member` may name its weights, or a folder inside."""
    if member and member in folder.names:
        prefix = member.removesuffix(Path(member).name)
        ours = member.endswith(WEIGHT_SUFFIXES) and _is_config(folder, prefix)
        return Layout(folder, prefix, member) if ours else None
    # Early sentence-transformers keep the network in a folder such as 0_Transformer.
    inner = sorted(name.removesuffix(CONFIG) for name in folder.names if name.startswith("0_"))
    for prefix in [f"{member.rstrip('/')}/"] if member else ["", *inner]:
        weights = next((prefix + name for name in WEIGHTS if prefix + name in folder.names), None)
        if prefix + CONFIG in folder.names and (weights or _is_config(folder, prefix)):
            return Layout(folder, prefix, weights)
    return None


def _is_config(folder: Folder, prefix: str) -> bool:
    try:
        return "model_type" in folder.json(prefix + CONFIG)
    except InputError:  # another library's config, which need not be JSON
        return False
