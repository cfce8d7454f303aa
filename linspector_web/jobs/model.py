"""From the model that a request names to what the engine opens."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from linspector_web.jobs.job import Job
from probing.sources import LooseFiles
from probing.sources.io.training_run import is_training_state, names_a_step
from probing.sources.transformer.layout import WEIGHTS
from probing.spec import Options
from probing_data.catalogue import find_language


def model_of(job: Job, options: Options) -> Any:
    model = job.parameters["model"]
    if model["example"]:
        from probing_data.example import EXAMPLE_VECTORS

        return EXAMPLE_VECTORS
    if model["hub"]:
        from probing.sources.hub import open_hub

        # It is opened here, and never as a path on this server, so it needs all its options now.
        language = job.parameters.get("language")
        code = find_language(language).code if language else None
        return open_hub(
            model["hub"], replace(options, language=code, member=job.parameters["member"])
        )
    return uploaded_model(job, model["uploads"])


def uploaded_model(job: Job, uploads: list[str]) -> Path | LooseFiles:
    """One file, the one folder that has them all, or loose files."""
    if len(uploads) == 1:
        return job.file(uploads[0])
    if top := common_folder(job, uploads):
        return job.folder(uploads) / top
    return LooseFiles(job.folder(uploads, main_part(job, uploads) or "upload"))


def common_folder(job: Job, uploads: list[str]) -> str | None:
    tops = {name.partition("/")[0] for name in job.names(uploads)}
    return tops.pop() if len(tops) == 1 else None


def main_part(job: Job, uploads: list[str]) -> str | None:
    """The file that names a model whose parts were sent without their folder: its weights."""
    sizes = {file.name: file.size for file in (job.files[upload] for upload in uploads)}
    if not sizes.keys() & {"config.json", "tokenizer.json"}:
        return None
    parts = [name for name in sizes if "/" not in name]
    weights = [
        name
        for name in parts
        if name.endswith((".safetensors", ".bin", ".th", ".onnx"))
        and not (names_a_step(name) or is_training_state(name))
    ]
    usual = [name for name in (job.parameters["member"], *WEIGHTS, "best.th") if name in parts]
    return usual[0] if usual else max(weights, key=sizes.__getitem__, default=None)
