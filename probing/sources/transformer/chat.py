"""A sentence as the user's turn in a model's chat template.

A template is a program. Transformers runs it in Jinja's sandbox, once, and never on a user's text.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from types import FrameType
from typing import Any

from probing.sources.io.files import File
from probing.sources.neural.alignment import overlapping
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.pieces import Tokenization
from probing.sources.neural.sentences import Framed
from probing.sources.transformer.layout import Layout
from probing_data.remedies import Remedy

MAX_CHARACTERS = 100_000  # of a template, and of what it writes
MAX_STEPS = 100_000
PLACEHOLDER = "Linspector0sentence"
REMEDY = f"{Remedy.OMIT_CHAT_TEMPLATE}."


def saved_template(layout: Layout) -> str | None:
    """From wherever a release of transformers has put it."""
    folder, prefix = layout.folder, layout.prefix
    if (name := f"{prefix}chat_template.jinja") in folder.names:
        with File(folder.path(name)).open() as stream:
            # More than the limit in any script, so that one that is cut here is refused.
            return stream.read(5 * MAX_CHARACTERS).decode(errors="replace")
    for name in (f"{prefix}tokenizer_config.json", f"{prefix}chat_template.json"):
        if name in folder.names and (saved := folder.json(name).get("chat_template")):
            return default_template(saved)
    return None


def default_template(templates: Any) -> str | None:
    """A model has one template, or several by name."""
    if isinstance(templates, list):
        named = (each for each in templates if isinstance(each, dict))
        templates = {str(each.get("name")): each.get("template") for each in named}
    template = templates.get("default") if isinstance(templates, dict) else templates
    return template if isinstance(template, str) else None


class ChatPrompter:
    def __init__(
        self, name: str, template: str, tokenizer: Any, tokenization: Tokenization
    ) -> None:
        self._tokenizer, self._tokenization = tokenizer, tokenization
        added = tokenizer.added_tokens_decoder
        self._special = {id for id, token in added.items() if token.special}
        with translate_errors(f"Could not use the chat template of {name}", REMEDY):
            if not tokenizer.is_fast:
                raise ValueError("its tokenizer does not tell where each piece is in the text")
            self._head, self._tail = _around_the_turn(template, tokenizer)

    def __call__(self, texts: list[str]) -> Iterator[Framed]:
        texts = [text.strip() for text in texts]  # as many templates do
        encoded = self._tokenizer(
            [self._head + text + self._tail for text in texts],
            add_special_tokens=False,
            split_special_tokens=False,
            return_offsets_mapping=True,
        )
        start = len(self._head)
        prompts = zip(texts, encoded["input_ids"], encoded["offset_mapping"], strict=True)
        for text, ids, offsets in prompts:
            if not (text and (places := overlapping(offsets, start, start + len(text)))):
                yield Framed((), (), ())
                continue
            first, end = places[0], places[-1] + 1
            own = ids[first:end]
            if self._special.intersection(own):  # what only looks like the end of a turn is text
                [own] = self._tokenization.splitter.encode([text])
            before = tuple(ids[:first]) or self._tokenization.before
            yield Framed(before, tuple(own), tuple(ids[end:]))


def _around_the_turn(template: str, tokenizer: Any) -> tuple[str, str]:
    if len(template) > MAX_CHARACTERS:
        raise ValueError(f"it has more than {MAX_CHARACTERS:,} characters")
    with _limited_steps():
        prompt: str = tokenizer.apply_chat_template(
            [{"role": "user", "content": PLACEHOLDER}],
            chat_template=template,
            add_generation_prompt=True,
            tokenize=False,
        )
    if len(prompt) > MAX_CHARACTERS:
        raise ValueError(f"it writes more than {MAX_CHARACTERS:,} characters")
    if prompt.count(PLACEHOLDER) != 1:
        raise ValueError("it does not write the user's text once, and as it is")
    head, _, tail = prompt.partition(PLACEHOLDER)
    return head, tail


@contextmanager
def _limited_steps() -> Iterator[None]:
    """The sandbox keeps a template from files and objects, but not from looping for ever."""
    steps, earlier = count(), sys.gettrace()

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename != "<template>":
            return None
        if next(steps) > MAX_STEPS:
            raise ValueError(f"it takes more than {MAX_STEPS:,} steps")
        return trace

    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(earlier)
