"""The ids of one namespace's entries."""

from probing.sources.allennlp.archive import Archive
from probing.sources.allennlp.parts import CannotBuild


class Vocabulary(dict[str, int]):
    """Gives the unknown entry's id for anything that it lacks."""

    def __init__(self, archive: Archive, namespace: str) -> None:
        patterns = archive.vocabulary_lines("non_padded_namespaces")
        padded = not any(
            namespace.endswith(pattern[1:]) if pattern.startswith("*") else namespace == pattern
            for pattern in patterns
        )
        settings = archive.config["vocabulary"]
        entries = [settings.get("padding_token", "@@PADDING@@")] if padded else []
        entries += archive.vocabulary_lines(namespace)
        super().__init__(
            (entry.replace("@@NEWLINE@@", "\n"), index) for index, entry in enumerate(entries)
        )
        unknown = settings.get("oov_token", "@@UNKNOWN@@")
        if unknown not in self:
            raise CannotBuild(f"its vocabulary '{namespace}' has no entry for unknown words")
        self.unknown = self[unknown]

    def __missing__(self, entry: str) -> int:
        return self.unknown
