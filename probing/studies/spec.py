"""What a study is asked to do. Light to import."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from glob import escape, iglob
from pathlib import Path
from typing import Any, NamedTuple, Self

from probing.spec import RunSpec
from probing_data.errors import InputError, suggestion
from probing_data.options import DeclaredOption, OptionSet, names_in, option

LANGUAGE = "{language}"
ALL = "all"
OF_ONE_RUN = ("language", "checkpoints")  # a study passes RunSpec's other options to each run


class NamedModel(NamedTuple):
    name: str  # empty where the model's own will do
    model: Any


def in_language(given: Any, code: str) -> Any:
    """A path or name with the `code` in place of `{language}`. An object stays as it is."""
    return os.fspath(given).replace(LANGUAGE, code) if varies_by_language(given) else given


def varies_by_language(given: Any) -> bool:
    return isinstance(given, str | os.PathLike) and LANGUAGE in os.fspath(given)


def is_here(path: str | os.PathLike[str]) -> bool:
    """Whether it is a file or folder, for some language if it has `{language}`."""
    pattern = escape(os.path.expanduser(path)).replace(LANGUAGE, "*")  # noqa: PTH111
    return "\0" not in pattern and any(iglob(pattern))  # noqa: PTH207


def parse_models(given: Any, folder: Path = Path()) -> tuple[NamedModel, ...]:
    """A path that is there in `folder` is taken whole, even if it holds a comma or an `=`."""
    if isinstance(given, Mapping):
        if not all(isinstance(name, str) for name in given):
            raise InputError("The name of a model must be text.")
        return tuple(NamedModel(" ".join(name.split()), model) for name, model in given.items())

    def exists(text: str) -> bool:
        return is_here(text if text.startswith("~") else folder / text)

    def named(text: str) -> NamedModel:
        name, equals, model = text.partition("=")
        if exists(text) or not equals:
            return NamedModel("", text)
        return NamedModel(" ".join(name.split()), model.strip())

    models: list[NamedModel] = []
    for each in given if isinstance(given, list | tuple) else [given]:
        if isinstance(each, Mapping) and all(isinstance(it, str) for it in each.values()):
            models += parse_models(each)
        elif not isinstance(each, str):
            models.append(each if isinstance(each, NamedModel) else NamedModel("", each))
        elif exists((whole := named(each)).model) and "," not in whole.name:
            models.append(whole)
        else:
            models += [named(part.strip()) for part in each.split(",") if part.strip()]
    return tuple(models)


def _languages(given: Any) -> tuple[str, ...]:
    return tuple(names_in(",".join(names_in(given))))


@dataclass(frozen=True, kw_only=True)
class StudySpec(OptionSet):
    """Models, languages, and the options that all their runs share. Make one with `of`."""

    models: tuple[NamedModel, ...] = option(
        (),
        f"A file, a folder or a Hub name, in which {LANGUAGE} stands for the code.",
        metavar="[NAME=]MODEL…",
        flag="--model",
        repeated=True,
        parse=parse_models,
    )
    languages: tuple[str, ...] = option(
        (),
        "Codes or English names, or all.",
        metavar="CODE…",
        flag="--language",
        parse=_languages,
    )
    transfer: bool = option(False, "Also test each language's probes in the other languages.")
    shared: RunSpec = field(default_factory=lambda: RunSpec(model=None, language=""))

    @classmethod
    def all_options(cls) -> list[DeclaredOption]:
        """The study's own, and those of `probe` that it passes on."""
        return [
            *cls.options(),
            *(each for each in RunSpec.options() if each.name not in OF_ONE_RUN),
        ]

    @classmethod
    def of(cls, **options: Any) -> Self:
        """From any of `all_options`, by name. `StudySpec.of(**spec.to_dict())` gives it back."""
        known = [each.name for each in cls.all_options()]
        for name in options:
            if name not in known:
                raise InputError(
                    f"A study has no option '{name}'.{suggestion(name, known)} "
                    f"It has: {', '.join(known)}."
                )
        own = {each.name: options.pop(each.name) for each in cls.options() if each.name in options}
        return cls(**own, shared=RunSpec(model=None, language="", **options))

    def as_options(self) -> dict[str, Any]:
        """What `of` takes."""
        values = vars(self.shared) | vars(self)
        return {each.name: values[each.name] for each in self.all_options()}

    def to_dict(self) -> dict[str, Any]:
        """Fit for JSON, if the models are paths or names."""
        plain = self.shared.to_dict() | {
            "models": [{name: os.fspath(model)} for name, model in self.models],
            "languages": list(self.languages),
        }
        return {name: plain.get(name, value) for name, value in self.as_options().items()}

    def run_spec(self, model: Any, language: str, tasks: tuple[str, ...]) -> RunSpec:
        """The run of one of the models, in the language with this code."""
        return replace(
            self.shared,
            model=in_language(model, language),
            language=language,
            tasks=tasks,
            task_dirs=tuple(in_language(each, language) for each in self.shared.task_dirs),
        )
