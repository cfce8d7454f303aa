import pytest
import typer

from linspector_cli import make_app
from probing_data.errors import InputError

APP = typer.main.get_command(make_app())


def commands(command=APP):
    for each in getattr(command, "commands", {}).values():
        yield from commands(each) if hasattr(each, "commands") else [each]


@pytest.mark.parametrize("command", list(commands()), ids=lambda command: command.name)
def test_no_option_keeps_the_last_of_two_values(command):
    options = [each for each in command.params if each.param_type_name == "option"]
    names = [max(each.opts, key=len) for each in options if not (each.multiple or each.is_flag)]
    assert names or not command.params
    for name in names:
        with pytest.raises(InputError, match=f"{name} takes one value.*'1' and '2'"):
            command.make_context("linspector", [name, "1", f"{name}=2"])


def test_a_list_a_flag_and_the_same_value_may_be_repeated():
    line = "a.vec -l de --language=de --tasks case --tasks pos --details --details"
    given = APP.commands["probe"].make_context("linspector", line.split()).params
    assert (given["language"], list(given["tasks"])) == ("de", ["case", "pos"])


def test_the_short_name_counts_too(linspector):
    result = linspector("tasks", "list", "-lde", "--language", "ru")
    assert (result.returncode, "'de' and 'ru'" in result.stderr) == (2, True)
