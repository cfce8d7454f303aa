"""What a study is asked to do. Light to import."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, Self

from probing.minimal_pairs.spec import PairsSpec
from probing.spec import RunSpec
from probing.studies.paths import LANGUAGE, NamedModel, in_language, parse_models
from probing_data.errors import InputError, suggestion
from probing_data.options import DeclaredOption, OptionSet, names_in, option

ALL = "all"
OF_ONE_RUN = ("language", "checkpoints")  # a study passes the other options to each run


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
    pairs: tuple[Any, ...] = option(
        (),
        "Minimal pairs or a treebank, to score in place of probing; as is --suite blimp.",
        metavar="FILE…",
        repeated=True,
    )
    shared: RunSpec | PairsSpec = field(default_factory=lambda: RunSpec(model=None, language=""))

    @classmethod
    def all_options(cls) -> list[DeclaredOption]:
        """The study's own, and those of `probe` and `pairs` that it passes on."""
        found: dict[str, DeclaredOption] = {}
        for each in (*cls.options(), *RunSpec.options(), *PairsSpec.options()):
            found.setdefault(each.name, each)
        return [each for each in found.values() if each.name not in OF_ONE_RUN]

    @classmethod
    def of(cls, **options: Any) -> Self:
        """From any of `all_options`, by name. `StudySpec.of(**spec.to_dict())` gives it back."""
        defaults = {each.name: each.default for each in cls.all_options()}
        for name in options:
            if name not in defaults:
                raise InputError(
                    f"A study has no option '{name}'.{suggestion(name, defaults)} "
                    f"It has: {', '.join(defaults)}."
                )
        own = {each.name: options.pop(each.name) for each in cls.options() if each.name in options}
        of_pairs = own.get("pairs") or str(options.get("suite")).lower() == "blimp"
        kind = PairsSpec if of_pairs else RunSpec
        for name in options.keys() - {each.name for each in kind.options()}:
            if options.pop(name) not in (defaults[name], []):
                what = "minimal pairs" if of_pairs else "probes"
                raise InputError(f"A study of {what} has no use for {name}. Leave it out.")
        if of_pairs and own.get("transfer"):
            raise InputError("Minimal pairs have no probe to transfer. Leave out transfer.")
        spec = cls(**own, shared=kind(model=None, language="", **options))
        if not all(isinstance(each, str | os.PathLike) for each in spec.own_files):
            raise InputError("Give a study's own tasks or pairs as paths. Save them as files.")
        return spec

    @property
    def is_of_pairs(self) -> bool:
        return isinstance(self.shared, PairsSpec)

    @property
    def own_files(self) -> tuple[Any, ...]:
        """The paths of the user's tasks or pairs."""
        return self.shared.task_dirs if isinstance(self.shared, RunSpec) else self.pairs

    def as_options(self) -> dict[str, Any]:
        """What `of` takes."""
        values = vars(self.shared) | vars(self)
        return {each.name: values[each.name] for each in self.all_options() if each.name in values}

    def to_dict(self) -> dict[str, Any]:
        """Fit for JSON, if the models are paths or names."""
        plain = self.shared.to_dict() | {
            "models": [{name: os.fspath(model)} for name, model in self.models],
            "languages": list(self.languages),
            "pairs": list(map(os.fspath, self.pairs)),
        }
        return {name: plain.get(name, value) for name, value in self.as_options().items()}

    def run_spec(
        self, model: Any, language: str, own: Collection[str] = (), of_suite: Collection[str] = ()
    ) -> RunSpec | PairsSpec:
        """One model's run in the language with this code, on these own tasks and the suite's."""
        files = tuple(in_language(each, language) for each in self.own_files if own)
        tasks = (*own, *of_suite)
        run = replace(self.shared, model=in_language(model, language), language=language)
        if isinstance(run, RunSpec):
            return replace(run, tasks=tasks, task_dirs=files)
        suite, features = run.suite if of_suite else None, run.features if own else ()
        return replace(run, tasks=tasks, pairs=files, suite=suite, features=features)
