"""An adapter's files, as peft saves them, and the model that it was trained on. Light to import."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from probing.hub_policy import allows_hub
from probing.sources.base import Source
from probing.sources.io.choice import choose
from probing.sources.neural.folder import Folder
from probing.sources.transformer.layout import Layout, find_layout
from probing.spec import Options
from probing_data.errors import InputError

ADAPTER_CONFIG = "adapter_config.json"
ADAPTER_WEIGHTS = ("adapter_model.safetensors", "adapter_model.bin")
BY_YOURSELF = (
    "Merge it into its model, as peft's merge_and_unload() does, and save that. Or load it "
    "yourself, and give probing.probe the pair (model, tokenizer)."
)
SCALING = ("lora_alpha", "alpha_pattern", "use_rslora")
# Any other setting that is switched on may change what the matrices mean, as `use_dora` does.
UNDERSTOOD = {
    *SCALING,
    *("peft_type", "r", "rank_pattern", "lora_bias"),
    *("base_model_name_or_path", "revision", "init_lora_weights"),
    # The saved tensors and the model show what these led to.
    *("target_modules", "exclude_modules", "layers_to_transform", "layers_pattern", "bias"),
    *("modules_to_save", "fan_in_fan_out", "ensure_weight_tying"),
    # These matter only in training, or only with a setting that is refused.
    *("task_type", "auto_mapping", "peft_version", "inference_mode", "lora_dropout", "eva_config"),
    *("megatron_core", "qalora_group_size", "runtime_config", "merge_weights"),
}
# The others, such as PiSSA and OLoRA, change the model's own weights too.
PLAIN_STARTS = (True, False, "gaussian", "eva", "orthogonal")


@dataclass(frozen=True)
class Adapter:
    name: str
    settings: dict[str, Any]
    files: Layout  # without weights, if they are inside the model's own

    @property
    def scaling(self) -> dict[str, Any]:
        """The settings that decide the vectors, besides the weights."""
        return {key: self.settings.get(key) or None for key in SCALING}


class AdapterAlone(Source):
    """An adapter whose model is not at hand. It can still be that model's checkpoint."""

    format = "LoRA adapter"

    def __init__(self, adapter: Adapter, refusal: InputError) -> None:
        self.name = adapter.name
        self.adapter = adapter
        self.refusal = refusal

    @property
    def layers(self) -> NoReturn:  # type: ignore[override]
        raise self.refusal

    def session(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise self.refusal

    def _refuse_head(self) -> NoReturn:
        raise self.refusal


def read_adapter(folder: Folder, prefix: str) -> Adapter:
    name = f"{folder.name}/{prefix}".rstrip("/")
    if prefix + ADAPTER_CONFIG not in folder.names:
        raise without_settings(name)
    settings = folder.json(prefix + ADAPTER_CONFIG)
    _check_kind(name, settings)
    weights = next((prefix + n for n in ADAPTER_WEIGHTS if prefix + n in folder.names), None)
    return Adapter(name, settings, Layout(folder, prefix, weights))


def adapter_prefixes(folder: Folder) -> list[str]:
    """Where the folder has adapters: at its top, or in the folders inside it."""
    names = (name for name in folder.names if Path(name).name in (ADAPTER_CONFIG, *ADAPTER_WEIGHTS))
    return sorted({name.removesuffix(Path(name).name) for name in names})


def chosen_adapter(folder: Folder, member: str | None) -> Adapter | None:
    """The one that `member` names. Without one, the folder's own, or else its only one."""
    prefixes = adapter_prefixes(folder)
    if member:
        names_file = Path(member).name in (ADAPTER_CONFIG, *ADAPTER_WEIGHTS)
        prefix = member.removesuffix(Path(member).name) if names_file else f"{member.rstrip('/')}/"
        return read_adapter(folder, prefix) if prefix in prefixes else None
    if "" in prefixes:
        return read_adapter(folder, "")
    if not prefixes or any(Path(name).name == "config.json" for name in folder.names):
        return None
    return chosen_adapter(folder, choose(folder.name, [p.rstrip("/") for p in prefixes], None))


def model_beside(adapter: Adapter) -> Layout | None:
    """The whole model in the adapter's folder, or in the folder around it."""
    folder = adapter.files.folder
    for prefix in dict.fromkeys((adapter.files.prefix, "")):
        layout = find_layout(folder, prefix or None)
        if layout and layout.weights and not is_step_of(adapter, layout):
            return layout
    return None


def is_step_of(adapter: Adapter, model: Layout) -> bool:
    """Whether it is a checkpoint of the Trainer run that ended in `model`.

    If that has no adapter of its own, it is the merged result, and not what the run started from.
    """
    place = (adapter.files.folder.root / adapter.files.prefix).resolve()
    return (
        place.name.startswith("checkpoint-")
        and place.parent == (model.folder.root / model.prefix).resolve()
        and model.prefix not in adapter_prefixes(model.folder)
    )


def model_on_hub(adapter: Adapter, options: Options) -> Layout:
    """The adapter's config may come from a stranger, so what it names is never read as a path."""
    from probing.sources.hub.names import NAME

    base = adapter.settings.get("base_model_name_or_path")
    try:
        if not isinstance(base, str) or not NAME.fullmatch(base):
            raise InputError("Its config names no model on the Hugging Face Hub.")
        if not allows_hub(base):
            raise InputError(f"Its model, {base}, is not among the Hub models allowed here.")
        from probing.sources.hub.repository import MAIN, open_repository

        repository = open_repository(base, str(adapter.settings.get("revision") or MAIN))
        repository.name = base
        if not (layout := find_layout(repository, None)) or adapter_prefixes(repository)[:1] == [
            ""
        ]:
            raise InputError(f"Its model, {base}, is no plain transformer.")
    except InputError as error:
        raise InputError(
            f"{adapter.name} holds only an adapter. {error} Put the files of the model that it was "
            "trained on beside the adapter's, or probe that model with the adapter as a checkpoint."
        ) from error
    return layout


def without_settings(name: str) -> InputError:
    return InputError(
        f"{name} holds an adapter's weights without its {ADAPTER_CONFIG}, which says how strongly "
        "they count. Put that file beside them, or merge the adapter into its model with "
        "merge_and_unload(), and save that."
    )


def _check_kind(name: str, settings: dict[str, Any]) -> None:
    variants = [key for key, value in settings.items() if value and key not in UNDERSTOOD]
    if (kind := settings.get("peft_type")) != "LORA":
        what = f"an adapter of the type {kind}" if kind else "an adapter that is not from peft"
    elif variants:
        what = f"a LoRA adapter with {variants[0]}"
    elif (start := settings.get("init_lora_weights", True)) not in PLAIN_STARTS:
        what = f"a LoRA adapter whose start, {start}, changed its model's own weights"
    else:
        return
    remedy = BY_YOURSELF
    if "num_virtual_tokens" in settings:
        remedy = "A learned prompt leaves the weights as they were: probe its model without it."
    raise InputError(f"{name} holds {what}, which Linspector cannot apply. {remedy}")
