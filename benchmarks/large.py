"""A random Llama of 2.5 GB, whole and then under a cap of half its size on its memory.

The cap is the one that the site's jobs have: a process that holds more is killed.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from probing_data.languages import find_language

from benchmarks.arguments import benchmark_parser
from benchmarks.measure import LINSPECTOR, Command, Timing, apart, print_timings
from linspector_web.config.memory import held_by
from probing_data.progress import silent
from probing_data.suites import SUITES

# Llama 3.2 1B
SHAPE = {
    "hidden_size": 2048,
    "intermediate_size": 8192,
    "num_hidden_layers": 16,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "vocab_size": 128_256,
    "tie_word_embeddings": True,
}
PRECISIONS = ("bfloat16", "float32")  # that of the files, and one that they are converted to
SECONDS_BETWEEN_LOOKS = 0.01


def write_llama(folder: Path, words: list[str], shape: dict[str, int]) -> None:
    """In bfloat16 and two shards, with a tokenizer for the `words`."""
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import LlamaConfig, LlamaModel, PreTrainedTokenizerFast

    with torch.device("meta"):
        model = LlamaModel(LlamaConfig(**shape, bos_token_id=0)).bfloat16()
    # Each weight is another stretch of the same numbers, since drawing them all takes long.
    most = max(weight.numel() for weight in model.parameters())
    noise = torch.randn(2**22 + 1, generator=torch.Generator().manual_seed(0)).mul(0.02).bfloat16()
    noise = noise.repeat(most // len(noise) + 2)
    weights = {
        name: noise[number : number + weight.numel()].view(weight.shape) + (weight.ndim == 1)
        for number, (name, weight) in enumerate(model.named_parameters())
    }
    model.load_state_dict(weights, assign=True)
    model.save_pretrained(folder, max_shard_size="1500MB")
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(words, 2000, special_tokens=["<s>"], show_progress=False)
    pieces.save(str(file := folder / "tokenizer.json"))
    PreTrainedTokenizerFast(tokenizer_file=str(file), bos_token="<s>").save_pretrained(folder)


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.glob("*.safetensors"))


def run_capped(command: Command, cap: int | None) -> Timing:
    """Its peak is of the memory that it holds, without the files that it has mapped."""
    environment = os.environ | ({"LINSPECTOR_MEMORY_GB": str(cap / 1e9)} if cap else {})
    started, before, peak = time.perf_counter(), os.times(), 0
    with subprocess.Popen(command, env=environment) as process:
        while process.poll() is None:
            peak = max(peak, held_by(process.pid))
            if cap and peak > cap:
                process.kill()
            time.sleep(SECONDS_BETWEEN_LOOKS)
    if process.returncode:
        raise RuntimeError(f"{command} failed, holding {peak / 1e6:,.0f} MB.")
    cpu_seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return Timing(time.perf_counter() - started, cpu_seconds, peak / 1e6)


def german_words() -> list[str]:
    tasks = SUITES["bundled"].load(find_language("de"), ["case"], silent)
    return sorted({str(word) for split in tasks[0].splits for word in split.columns[0]})


def compare(model: Path, words: list[str], precision: str, scratch: Path) -> None:
    listed, capped, whole = (scratch / name for name in ("words.txt", "capped.npz", "whole.npz"))
    listed.write_text("\n".join(words))
    command = (*LINSPECTOR, "embed", model, "--words", listed, "--device", "cpu", "--no-cache")
    command += ("--precision", precision, "--out")
    size = size_of(model)
    timings = {
        f"capped at {size / 2e9:.2f} GB": run_capped((*command, capped), size // 2),
        "uncapped": run_capped((*command, whole), None),
    }
    print_timings(f"{size / 1e9:.2f} GB in {precision}, {len(words):,} words", timings)
    with np.load(capped) as ours, np.load(whole) as expected:
        gap = max(np.abs(ours[name] - expected[name]).max() for name in ours if "hidden" in name)
    print(f"The vectors differ by at most {gap:.1e}.")


def main() -> None:
    parser = benchmark_parser(__doc__)
    parser.add_argument("--words", type=int, default=2000)
    parser.add_argument("--only", choices=PRECISIONS)
    given = parser.parse_args()
    model, words = given.inputs / "random-llama-1b", german_words()
    if not (model / "tokenizer_config.json").exists():
        apart(write_llama, model, words, SHAPE)
    for precision in [given.only] if given.only else PRECISIONS:
        with tempfile.TemporaryDirectory() as scratch:
            compare(model, words[: given.words], precision, Path(scratch))


if __name__ == "__main__":
    main()
