"""A piece of an archive's JSON, read with its types checked."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from probing_data.errors import InputError

T = TypeVar("T")
DEEPEST = 40
KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True)
class Config:
    values: dict[str, Any]
    file: str  # as a message names it
    key: str = ""  # dotted, from the top of the file

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def __getitem__(self, key: str) -> "Config":
        """The section under `key`, which is empty if it is left out."""
        return self._section(key, self.values.get(key))

    def get(self, key: str, default: T) -> T:
        """The value under `key`, of the same type as the default."""
        value = self.values.get(key)
        if value is None:
            return default
        kind = type(default)
        if kind in (bool, int, float):
            with suppress(ValueError, TypeError, OverflowError, RecursionError):
                # Jsonnet's external variables are always text, and its numbers may end in ".0".
                number = json.loads(value) if isinstance(value, str) else value
                if (converted := kind(number)) == number:  # type: ignore[call-arg]
                    value = converted
        if not isinstance(value, kind):
            raise self.invalid(key, KINDS.get(kind, "a list"))
        return value

    def words(self, key: str) -> list[str]:
        words: list[Any] = self.get(key, [])
        if not all(isinstance(word, str) for word in words):
            raise self.invalid(key, "a list of texts")
        return words

    def sections(self, key: str) -> list["Config"]:
        """The sections in a list under `key`, or the only one."""
        value = self.values.get(key)
        listed = value if isinstance(value, list) and value else [value]
        return [self._section(f"{key}.{index}", item) for index, item in enumerate(listed)]

    def type(self, default: str = "") -> str:
        return self.get("type", default)

    def invalid(self, key: str, expected: str) -> InputError:
        return InputError(
            f"{self.file}: {self.key_of(key)} must be {expected}. "
            "Use the archive as AllenNLP wrote it."
        )

    def key_of(self, key: str) -> str:
        return f"{self.key}.{key}" if self.key else key

    def _section(self, key: str, value: object) -> "Config":
        if isinstance(value, str):  # AllenNLP's short form
            value = {"type": value}
        if not isinstance(value, dict | None):
            raise self.invalid(key, "an object")
        if self.key.count(".") > DEEPEST:
            raise InputError(f"{self.file} is nested more than {DEEPEST} deep, as no model's is.")
        return Config(value or {}, self.file, self.key_of(key))
