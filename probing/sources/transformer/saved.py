"""A transformer as `save_pretrained` writes it, in a folder or on the Hub, and its checkpoints."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from probing.options import Options
from probing.sources.base import Source
from probing.sources.files import File
from probing.sources.neural.folder import Folder, file_fingerprint
from probing.sources.neural.hardware import Hardware
from probing.sources.transformer.config import Config, read_config
from probing.sources.transformer.layout import WEIGHTS, Layout, find_layout
from probing.sources.transformer.source import Parts, Transformer
from probing.sources.transformer.tokenizer import has_tokenizer, load_tokenizer, same_vocabulary
from probing.sources.transformer.weights import check_memory, load_encoder
from probing_data.progress import Progress, silent

# The start of safetensors, of an early torch.save, and of today's.
WEIGHTS_FILE = re.compile(rb"(?s).{4}\0{4}\{|\x80.\x8a\x0a|PK\x03\x04.{26}[^\0]{1,255}/data\.pkl")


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
            encoder = load_encoder(self.name, self.config.settings, files, hardware.dtype)
        return Parts(encoder.to(hardware.device), tokenizer, fingerprint.result())

    def own_checkpoint(self, checkpoint: Any) -> Source | None:
        """A Hub revision, a folder, a file of weights, or a transformer that was opened already."""
        if isinstance(checkpoint, Saved):
            return self._adopt(checkpoint.layout, checkpoint.config)
        path = Path(checkpoint).expanduser() if isinstance(checkpoint, str | os.PathLike) else None
        if path and os.path.isfile(path):  # noqa: PTH113
            if not WEIGHTS_FILE.match(File(path).head):
                return None
            return self._adopt(Layout(_OneFile(path), "", path.name), self.config)
        if path and os.path.isdir(path):  # noqa: PTH112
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
            load_encoder(layout.folder.name, config.settings, layout.weight_files(silent), "auto")
        tokenizer = self.tokenizer if has_tokenizer(self.tokenizer) else layout
        return Saved(layout, config, tokenizer, self.options)


class _OneFile(Folder):
    def __init__(self, path: Path) -> None:
        super().__init__(path.parent, path.name)
        self.names = frozenset([path.name])
