"""Remedies that name a flag, a variable or a subcommand, each with the page's words for it.

A message takes such words from here, so that it reads right in a terminal, and `in_page` can
reword it after it was quoted in another message, or stored.
"""

from enum import StrEnum
from typing import Self


class Remedy(StrEnum):
    in_page: str

    def __new__(cls, in_command: str, in_page: str) -> Self:
        remedy = str.__new__(cls, in_command)
        remedy._value_, remedy.in_page = in_command, in_page
        return remedy

    CHOOSE_MEMBER = "Choose one with --member NAME", "Choose one of them under the upload"
    APPLY_ADAPTER = "give it as --member", "put its files beside the model's weights"
    OMIT_ADAPTER = "leave it out with --member", "remove the adapter's files, and keep"
    OMIT_CHAT_TEMPLATE = "Leave out --chat-template", "Untick the chat template"
    CHOOSE_LANGUAGE = "Choose a language with --language", "Choose the language of the task"
    READ_AS_CLASSES = "add --label-type class", "say under Columns that the labels are classes"
    POOL_SPLITS = "without --keep-splits", "by choosing to pool a treebank’s files"
    BUILD_IN_SENTENCES = (
        "Build it first, with `linspector tasks build --contextual`",
        "Tick the box for tasks on words inside their sentences",
    )
    LIST_TASKS = "`linspector tasks list` shows them all", "the page Tasks shows them all"
    USE_TOKEN = "a gated model needs HF_TOKEN", "this site opens only public models"
    SET_TOKEN = (
        "and set HF_TOKEN if it needs an account",
        "or upload the model's files: this site opens only public models",
    )
    USE_OTHER_DATA = (
        "set LINSPECTOR_DATA_MIRROR to a URL or folder with a copy of "
        "github.com/UKPLab/linspector, or use the bundled suite (--suite bundled)",
        "choose the bundled suite",
    )
    USE_OTHER_PAIRS = (
        "set LINSPECTOR_DATA_MIRROR to a URL or folder with the BLiMP.zip of "
        "github.com/alexwarstadt/blimp, or give a table of pairs",
        "upload a table of pairs",
    )


def in_page(message: str) -> str:
    for remedy in Remedy:
        message = message.replace(remedy, remedy.in_page)
    return message
