"""Giving real AllenNLP one sentence at a time, through the archive's own dataset reader."""

import importlib

import allennlp
import torch
from allennlp.data import DatasetReader, Token
from allennlp.models.archival import load_archive

VERSION = allennlp.__version__
if VERSION.startswith("2"):
    for package in ("tagging", "structured_prediction", "pair_classification"):
        importlib.import_module(f"allennlp_models.{package}")
else:
    # This build of torch has no LAPACK, which only the weights' starting values would need.
    torch.nn.init.orthogonal_ = torch.nn.init.xavier_uniform_


class RealModel:
    def __init__(self, archive_file, weights_file=None):
        archive = load_archive(str(archive_file), weights_file=weights_file)
        self.model = archive.model.eval()
        self._kind = archive.config["dataset_reader"]["type"]
        self._reader = DatasetReader.from_params(archive.config["dataset_reader"].duplicate())

    def instance(self, words):
        text = " ".join(words)
        arguments = {
            "sequence_tagging": [[Token(word) for word in words]],
            "universal_dependencies": [words, ["@@UNKNOWN@@"] * len(words)],
            "text_classification_json": [text],
            "snli": [text, text],
        }
        instance = self._reader.text_to_instance(*arguments[self._kind])
        if hasattr(self._reader, "apply_token_indexers"):
            self._reader.apply_token_indexers(instance)
        return instance
