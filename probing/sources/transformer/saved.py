"""A transformer as `save_pretrained` writes it, in a folder or on the Hub, and its checkpoints."""

import hashlib
import json
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from probing.device_memory import total_bytes
from probing.schema import Notice, Objective
from probing.sources.base import Identity, Source
from probing.sources.neural.folder import Folder, existing_path, file_fingerprint
from probing.sources.neural.hardware import Hardware
from probing.sources.neural.weights import load_weights, weights_file
from probing.sources.provenance import watch_files
from probing.sources.transformer.adapter import (
    ADAPTER_CONFIG,
    ADAPTER_WEIGHTS,
    Adapter,
    AdapterAlone,
    adapter_prefixes,
    chosen_adapter,
    is_step_of,
    model_on_hub,
    read_adapter,
    without_settings,
)
from probing.sources.transformer.chat import saved_template
from probing.sources.transformer.config import Config, read_config
from probing.sources.transformer.head import check_files
from probing.sources.transformer.layout import WEIGHTS, Layout, find_layout
from probing.sources.transformer.loadable import LoadedModel
from probing.sources.transformer.lora import Lora, is_adapter_alone, separate
from probing.sources.transformer.placement import check_memory
from probing.sources.transformer.source import Transformer
from probing.sources.transformer.tokenizer import (
    has_tokenizer,
    load_tokenizer,
    require_tokenizer,
    same_vocabulary,
)
from probing.sources.transformer.weights import build_encoder, empty_encoder
from probing.sources.transformer.wrapping import sharded_by_deepspeed
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.progress import Progress, silent
from probing_data.remedies import Remedy

DEEPSPEED_WEIGHTS = "mp_rank_00_model_states.pt"


class Saved(Transformer):
    def __init__(
        self,
        layout: Layout,
        config: Config,
        tokenizer: Layout,
        options: Options,
        adapter: Adapter | None = None,
    ) -> None:
        super().__init__(adapter.name if adapter else layout.folder.name, config, options)
        self.layout = layout
        self.tokenizer = tokenizer  # a checkpoint uses its model's
        self.adapter = adapter
        self._identity: Identity | None = None
        self._hashing = threading.Lock()

    @classmethod
    def of(cls, layout: Layout, options: Options, adapter: Adapter | None = None) -> "Saved":
        tokenizer = adapter.files if adapter and has_tokenizer(adapter.files) else layout
        return cls(layout, read_config(layout), tokenizer, options, adapter)

    def load(
        self, hardware: Hardware, progress: Progress, head: Objective | None = None
    ) -> LoadedModel:
        require_tokenizer(self.tokenizer)
        if not self.layout.folder.is_local:  # so that nothing is downloaded in vain
            empty = empty_encoder(self.name, self.config.settings, hardware.dtype)
            check_memory(self.name, empty, hardware.device, total_bytes(hardware.device))
        self.layout.weight_files(progress)
        self._adapter_files(progress)
        # On a spare core while the model loads and runs. Neither Ctrl-C nor the exit waits for it.
        threading.Thread(target=self._identify_early, daemon=True).start()
        return super().load(hardware, progress, head)

    def build(
        self, hardware: Hardware, progress: Progress, head: Objective | None = None
    ) -> tuple[Any, tuple[Notice, ...]]:
        files = self.layout.weight_files(progress)
        return self._build(files, self._adapter_files(progress), hardware.dtype, head)

    def check_head(self) -> Objective:
        objective = super().check_head()
        check_files(self.name, self.layout, self.adapter)
        if self.layout.folder.is_local and not self.adapter:  # merging one would take time
            self._build(self.layout.weight_files(silent), [], "auto", objective)
        return objective

    def load_tokenizer(self) -> Any:
        return load_tokenizer(self.tokenizer, self.config.settings)

    def check(self) -> None:
        require_tokenizer(self.tokenizer)
        if self.layout.folder.is_local or self.layout.weights is None:
            _joined(self.layout.weight_files(silent))

    def chat_template(self) -> str | None:
        return saved_template(self.tokenizer)

    def identify(self) -> Identity:
        """Kept, because a trial and the random weights each load the model too."""
        with self._hashing:
            if self._identity is None:
                files = self.layout.weight_files(silent) + self._adapter_files(silent)
                commit = (self.adapter.files if self.adapter else self.layout).folder.commit
                self._identity = Identity(self._fingerprint(files), "weights", commit)
            return self._identity

    def _identify_early(self) -> None:
        with suppress(InputError, OSError):  # whoever needs the identity will meet it again
            self.identify()

    def own_checkpoint(self, checkpoint: Any) -> Source | None:
        """A Hub revision, a folder, weights, or a transformer that was opened already."""
        if in_memory := super().own_checkpoint(checkpoint):
            return in_memory
        if isinstance(checkpoint, AdapterAlone):
            return self._adopt_adapter(checkpoint.adapter)
        if isinstance(checkpoint, Saved):
            return self._adopt(checkpoint.layout, checkpoint.config, checkpoint.adapter)
        if file := weights_file(checkpoint):
            return self._adopt_weights(Layout(_OneFile(file), "", file.name))
        if (path := existing_path(checkpoint)) and path.is_dir():
            return self._adopt_folder(Folder(path, path.resolve().name))
        revision = (self.adapter.files if self.adapter else self.layout).folder.revision(checkpoint)
        return self._adopt_folder(revision) if revision else None

    def differs_from(self, other: Source) -> str | None:
        if (reason := super().differs_from(other)) or not isinstance(other, Saved):
            return reason
        theirs = other.adapter.files if other.adapter else other.layout
        comparable = has_tokenizer(self.tokenizer) and has_tokenizer(theirs)
        if comparable and not same_vocabulary(self.tokenizer, theirs, self.config.settings):
            return f"its tokenizer has another vocabulary than that of {self.name}"
        return None

    def _adopt_folder(self, folder: Folder) -> "Saved | None":
        layout, adapter = find_layout(folder, None), chosen_adapter(folder, None)
        if layout and (layout.weights or not adapter):
            return self._adopt(layout, read_config(layout), adapter)
        if adapter and adapter.files.weights:
            return self._adopt_adapter(adapter)
        weights = _bare_weights(folder)
        return self._adopt_weights(Layout(folder, "", weights)) if weights else None

    def _adopt_weights(self, layout: Layout) -> "Saved":
        """Weights without a config: a whole model's, an adapter's, or one inside the other."""
        folder = layout.folder
        weights = _joined(layout.weight_files(silent)) if folder.is_local else {}
        if not separate(weights)[1] and layout.weights not in ADAPTER_WEIGHTS:
            return self._adopt(layout, self.config, None)
        watch_files(folder.root / ADAPTER_CONFIG)
        beside = Folder(folder.root, folder.name)
        adapter = read_adapter(beside, "") if ADAPTER_CONFIG in beside.names else self.adapter
        if adapter is None:
            raise without_settings(folder.name)
        if layout.weights in ADAPTER_WEIGHTS or is_adapter_alone(weights):
            return self._adopt_adapter(Adapter(folder.name, adapter.settings, layout))
        inside = Adapter(folder.name, adapter.settings, replace(layout, weights=None))
        return self._adopt(layout, self.config, inside)

    def _adopt_adapter(self, adapter: Adapter) -> "Saved":
        if self.adapter is None and is_step_of(adapter, self.layout):
            base = model_on_hub(adapter, self.options)
            return self._adopt(base, read_config(base), adapter)
        return self._adopt(self.layout, self.config, adapter)

    def _adopt(self, layout: Layout, config: Config, adapter: Adapter | None) -> "Saved":
        tokenizer = self.tokenizer if has_tokenizer(self.tokenizer) else layout
        checkpoint = Saved(layout, config, tokenizer, self.options, adapter)
        if layout.weights is None or (
            layout.folder.is_local and not self.config.differs_from(config)
        ):
            # Wrong or missing weights are refused now, and not after hours of work.
            files = layout.weight_files(silent)
            checkpoint._build(files, checkpoint._adapter_files(silent), "auto")
        return checkpoint

    def _adapter_files(self, progress: Progress) -> list[Path]:
        if self.adapter and self.adapter.files.weights:
            return self.adapter.files.weight_files(progress)
        return []

    def _build(
        self,
        files: list[Path],
        adapter_files: list[Path],
        dtype: Any,
        head: Objective | None = None,
    ) -> tuple[Any, tuple[Notice, ...]]:
        weights, inside = separate(_joined(files))
        tensors = _joined(adapter_files) or inside
        if tensors and not self.adapter:
            raise without_settings(self.name)
        if self.adapter and not tensors:
            raise InputError(
                f"{self.name} has an {ADAPTER_CONFIG}, but no {ADAPTER_WEIGHTS[0]}. Add that file, "
                "or remove the config if the adapter was merged into the weights."
            )
        lora = Lora(self.adapter, tensors) if self.adapter else None
        notices = self._adapter_notices()
        name, settings = self.layout.folder.name, self.config.settings
        encoder = build_encoder(name, settings, weights, dtype, lora, notices.append, head)
        return encoder, tuple(notices)

    def _adapter_notices(self) -> list[Notice]:
        """Nothing in the files tells whether weights have an adapter merged into them already."""
        folder, adapter = self.layout.folder, self.adapter
        if adapter is None:
            prefixes = adapter_prefixes(folder)
            members = tuple(prefix.rstrip("/") or ADAPTER_CONFIG for prefix in prefixes)
            text = f"{self.name} was probed without its adapters. To apply one, "
            text += f"{Remedy.APPLY_ADAPTER}."
            return [Notice("adapter-left-out", text, members)] if members else []
        if adapter.files.weights is None:
            return []
        text = f"The LoRA adapter {adapter.name} was applied to the weights of {folder.name}."
        if adapter.files.folder is folder:
            text = (
                f"The LoRA adapter in {adapter.name} was applied to the weights beside it. If they "
                f"have it merged in already, {Remedy.OMIT_ADAPTER} {self.layout.weights}."
            )
        elif folder.name != adapter.settings.get("base_model_name_or_path"):
            text += " They must be those that it was trained on, with no adapter merged in."
        return [Notice("adapter-applied", text)]

    def _fingerprint(self, files: list[Path]) -> str:
        of_files = file_fingerprint(files)
        if self.adapter is None:
            return of_files
        scaling = json.dumps(self.adapter.scaling, sort_keys=True)
        return hashlib.sha256(f"{of_files} {scaling}".encode()).hexdigest()


def _joined(shards: list[Path]) -> dict[str, Any]:
    return {key: tensor for shard in shards for key, tensor in load_weights(shard).items()}


def _bare_weights(folder: Folder) -> str | None:
    """The file of weights in a checkpoint's folder, as Accelerate or DeepSpeed name it."""
    if name := next((name for name in WEIGHTS if name in folder.names), None):
        return name
    states = sorted(name for name in folder.names if name.endswith(DEEPSPEED_WEIGHTS))
    whole = [name for name in states if Path(name).name == DEEPSPEED_WEIGHTS]
    if states and not whole:
        raise sharded_by_deepspeed(folder.name)
    if len(whole) > 1:
        steps = ", ".join(str(Path(name).parent) for name in whole)
        raise InputError(f"{folder.name} holds several checkpoints: {steps}. Give each by itself.")
    return whole[0] if whole else None


class _OneFile(Folder):
    def __init__(self, path: Path) -> None:
        super().__init__(path.parent, path.name)
        self.names = frozenset([path.name])
