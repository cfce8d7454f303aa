"""A transformer as `save_pretrained` writes it, in a folder or on the Hub, and its checkpoints."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from probing.options import Options
from probing.sources.base import Source
from probing.sources.neural.folder import Folder, existing_path, file_fingerprint
from probing.sources.neural.hardware import Hardware
from probing.sources.neural.weights import load_weights, weights_file
from probing.sources.transformer.config import Config, read_config
from probing.sources.transformer.layout import WEIGHTS, Layout, find_layout
from probing.sources.transformer.source import Parts, Transformer
from probing.sources.transformer.tokenizer import has_tokenizer, load_tokenizer, same_vocabulary
from probing.sources.transformer.weights import build_encoder, check_memory
from probing_data.progress import Progress, silent


class Saved(Transformer):
    def __init__(self, layout: Layout, config: Config, tokenizer: Layout, options: Options) -> None:
        super().__init__(layout.folder.name, config, options)
        self.layout = layout
        self.tokenizer = tokenizer  # a checkpoint uses its model's

    @classmethod
    def of(cls, layout: Layout, options: Options) -> "Saved":
        return cls(layout, read_config(layout), layout, options)

    def load(self, hardware: Hardware, progress: Progress) -> Parts:
        check_memory(self.name, self.config.settings, hardware.dtype)
        tokenizer = load_tokenizer(self.tokenizer, self.config.settings)
        files = self.layout.weight_files(progress)
        with ThreadPoolExecutor(1) as spare_core:
            fingerprint = spare_core.submit(file_fingerprint, files)
            encoder = build_encoder(self.name, self.config.settings, _joined(files), hardware.dtype)
        return Parts(encoder.to(hardware.device), tokenizer, fingerprint.result())

    def own_checkpoint(self, checkpoint: Any) -> Source | None:
        """A Hub revision, a folder, a file of weights, or a transformer that was opened already."""
        if isinstance(checkpoint, Saved):
            return self._adopt(checkpoint.layout, checkpoint.config)
        if file := weights_file(checkpoint):
            return self._adopt(Layout(_OneFile(file), "", file.name), self.config)
        if (path := existing_path(checkpoint)) and path.is_dir():
            folder: Folder | None = Folder(path, path.resolve().name)
        else:
            folder = self.layout.folder.revision(checkpoint)
        if folder is None:
            return None
        if layout := find_layout(folder, None):
            return self._adopt(layout, read_config(layout))
        weights = next((name for name in WEIGHTS if name in folder.names), None)
        return self._adopt(Layout(folder, "", weights), self.config) if weights else None

    def differs_from(self, other: Source) -> str | None:
        if (reason := super().differs_from(other)) or not isinstance(other, Saved):
            return reason
        comparable = has_tokenizer(self.tokenizer) and has_tokenizer(other.layout)
        if comparable and not same_vocabulary(self.tokenizer, other.layout, self.config.settings):
            return f"its tokenizer has another vocabulary than that of {self.name}"
        return None

    def _adopt(self, layout: Layout, config: Config) -> "Saved":
        if layout.weights is None or (
            layout.folder.is_local and not self.config.differs_from(config)
        ):
            # Wrong or missing weights are refused now, and not after hours of work.
            weights = _joined(layout.weight_files(silent))
            build_encoder(layout.folder.name, config.settings, weights, "auto")
        tokenizer = self.tokenizer if has_tokenizer(self.tokenizer) else layout
        return Saved(layout, config, tokenizer, self.options)


def _joined(shards: list[Path]) -> dict[str, Any]:
    return {key: tensor for shard in shards for key, tensor in load_weights(shard).items()}


class _OneFile(Folder):
    def __init__(self, path: Path) -> None:
        super().__init__(path.parent, path.name)
        self.names = frozenset([path.name])
