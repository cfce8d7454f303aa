"""The files of an unpacked archive. No name in its config leads to a file outside it."""

import re
from functools import cached_property

from probing.sources.allennlp.config import Config
from probing.sources.neural.folder import Folder
from probing.spec import Options
from probing_data.errors import InputError


class Archive:
    def __init__(self, folder: Folder, options: Options) -> None:
        self.folder = folder
        self.name = folder.name
        self.options = options
        self.config = self.read_config(self._required("config.json"))
        # A training run's folder has the same weights under another name.
        self.weights_file = folder.path(self._required("weights.th", "best.th"))
        # By Hub name, so that every checkpoint gets the same commit's tokenizer.
        self.repositories: dict[str, Folder] = {}

    @property
    def before_1_0(self) -> bool:
        return "iterator" in self.config

    @property
    def since_2_5(self) -> bool:
        return "meta.json" in self.folder.names

    @cached_property
    def reader(self) -> Config:
        reader = self.config["dataset_reader"]
        while "base_reader" in reader:
            reader = reader["base_reader"]
        return reader

    def read_config(self, name: str) -> Config:
        return Config(self.folder.json(name), f"{name} of {self.name}")

    def vocabulary_lines(self, namespace: str) -> list[str]:
        """Entries are kept as they are, because one can be a space."""
        name = self._required(f"vocabulary/{namespace}.txt")
        try:
            lines = re.split(r"\r?\n", self.folder.path(name).read_bytes().decode("utf-8-sig"))
        except OSError as error:
            raise InputError(f"Could not read {name} of {self.name}: {error.strerror}.") from error
        except UnicodeError as error:
            raise InputError(
                f"{name} of {self.name} is not UTF-8 text. Use the archive as AllenNLP wrote it."
            ) from error
        return lines if lines[-1] else lines[:-1]

    def _required(self, *names: str) -> str:
        for name in names:
            if name in self.folder.names:
                return name
        raise InputError(
            f"The AllenNLP model {self.name} has no {names[0]}. Give the whole model.tar.gz."
        )


def last_name(address: str) -> str:
    """Of a path or URL in a config. The archive may hold its own copy under this name."""
    return re.split(r"[/\\]", address.rstrip("/\\"))[-1]
