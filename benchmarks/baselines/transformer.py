"""Probing every layer: `python -m benchmarks.baselines.transformer MODEL LANGUAGE SUITE TASKS`.

It runs padded batches of rows sorted by length, in bfloat16 where the CPU has it, and fits
scikit-learn's logistic regression.
"""

import sys
import warnings

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from transformers import AutoModel, AutoTokenizer

from probing_data import load_tasks
from probing_data.task import tokens_of

BATCH = 64


def main(name: str, language: str, suite: str, tasks: str) -> None:
    warnings.simplefilter("ignore")  # scikit-learn stops before it converges
    _, loaded = load_tasks(language, tasks, suite=suite)
    splits = [split for task in loaded for split in (task.train, task.test)]
    used = {word for split in splits for column in split.columns for word in column}
    places = {word: (word, 0) if isinstance(word, str) else word for word in used}
    words = sorted(sorted(used), key=lambda word: len(places[word][0]))
    tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    cpu = torch.cpu.get_capabilities()
    halves = cpu.get("avx512_bf16") or cpu.get("amx_bf16")
    model = AutoModel.from_pretrained(name, dtype=torch.bfloat16 if halves else torch.float32)
    means = []
    for start in range(0, len(words), BATCH):
        chunk = [places[word] for word in words[start : start + BATCH]]
        sentences = [tokens_of(sentence) for sentence, _ in chunk]
        inputs = tokenizer(
            sentences, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt"
        )
        own = torch.tensor(
            [[word == at for word in inputs.word_ids(row)] for row, (_, at) in enumerate(chunk)]
        )
        weights = own / own.sum(1, keepdim=True).clamp(min=1)
        with torch.inference_mode():
            states = model(**inputs, output_hidden_states=True).hidden_states
            pooled = (torch.einsum("wp,wpd->wd", weights, state.float()) for state in states)
            means.append([each.numpy() for each in pooled])
    row = {word: number for number, word in enumerate(words)}
    for number, parts in enumerate(zip(*means, strict=True)):
        vectors = np.concatenate(parts)
        for task in loaded:
            train, test = (
                np.hstack([vectors[[row[word] for word in column]] for column in split.columns])
                for split in (task.train, task.test)
            )
            scaler = StandardScaler().fit(train)
            fitted = LogisticRegression().fit(scaler.transform(train), task.train.labels)
            print(task.id, number, fitted.score(scaler.transform(test), task.test.labels))


if __name__ == "__main__":
    main(*sys.argv[1:])
