import json

import pytest

from probing import InputError, StudySpec
from probing.studies.file import read_options
from probing.studies.plan import plan_study

OWN = "tasks/{language}"


def plan_of(**options):
    return plan_study(StudySpec.of(**options))


def test_the_plan_says_what_runs_and_what_is_skipped(folder):
    plan = plan_of(models="all.vec", languages="German,fr,en", tasks="Case,number")
    assert [(run.language, run.tasks) for run in plan.runs] == [
        ("de", ("case", "number")),
        ("fr", ("number",)),
    ]
    assert plan.describe() == [
        "3 cells: 1 model (all.vec), 2 languages (German and French) and 2 tasks "
        "(case and number).",
        "Skipped: there is no task case for fr, en.",
        "Skipped: there is no task number for en.",
    ]


def test_all_is_the_suites_languages_or_those_with_own_tasks(folder):
    assert len(plan_of(models="all.vec", languages="all").runs) == 28
    plan = plan_of(models="{language}.good.vec", languages="all", task_dirs=OWN)
    assert [(run.spec.model, run.spec.task_dirs, run.tasks) for run in plan.runs] == [
        ("de.good.vec", ("tasks/de",), ("case", "tense")),
        ("fi.good.vec", ("tasks/fi",), ("case",)),
        ("tr.good.vec", ("tasks/tr",), ("case",)),
    ]


def test_a_language_without_the_named_own_task_runs_no_other_of_its_own(folder):
    plan = plan_of(models="all.vec", languages="de,fi", task_dirs=OWN, tasks="tense")
    assert [(run.tasks, run.spec.task_dirs) for run in plan.runs] == [
        (("tense",), ("tasks/de",)),
        (("tense",), ()),  # the suite's
    ]


def test_all_bad_input_is_named_together(folder):
    (folder / "fi.good.vec").unlink()
    models = ["all.vec", "{language}.good.vec", "gone.vec", "A=de.poor.vec", "A=fi.poor.vec"]
    with pytest.raises(InputError) as refusal:
        plan_of(models=models, languages="de,fi,Germann", tasks="cas")
    lines = str(refusal.value).splitlines()
    parts = ["5 problems", "2 models are called A", "'German'?", "'case'?", "fi.good", "gone.vec"]
    assert [part in line for part, line in zip(parts, lines, strict=True)] == [True] * 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": []}, "Give the study's models"),
        ({"languages": None}, "Give the study's languages"),
        (
            {"languages": "de,hu", "task_dirs": OWN},
            "Hungarian: There is no file or folder tasks/hu",
        ),
        ({"languages": "ja"}, "no tasks for Japanese"),
        ({"layers": "hidden.3"}, "has no layer 'hidden.3'"),
        ({"transfer": True}, "two languages"),
        ({"models": [len]}, "needs a name"),
        ({"models": "all.vec,all.vec"}, "2 models are called all.vec"),
        ({"task": "case"}, "Did you mean 'tasks'"),
        ({"suite": "publshed"}, "Unknown suite"),
    ],
)
def test_bad_input(folder, options, message):
    with pytest.raises(InputError, match=message):
        plan_of(**{"models": "all.vec", "languages": "de"} | options)


def test_names_show_no_more_folders_than_they_must(folder):
    for name in ("a/de.vec", "b/de.vec", "lr=0.1,big.vec", "glove/de.txt"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes((folder / "all.vec").read_bytes())
    models = [
        *(folder / "a/de.vec", "b/de.vec", "lr=0.1,big.vec", f"{folder}/glove/{{language}}.txt"),
        *("de.good.vec,Mine=de.poor.vec", "Odd=lr=0.1,big.vec"),
    ]
    spec = StudySpec.of(models=models, languages="de")
    assert plan_study(spec).models == (
        *("a/de.vec", "b/de.vec", "lr=0.1,big.vec", "glove/{language}.txt"),
        *("de.good.vec", "Mine", "Odd"),
    )
    again = StudySpec.of(**json.loads(json.dumps(spec.to_dict())))
    assert plan_study(again).models == plan_study(spec).models


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_files_paths_lead_from_its_folder(folder, monkeypatch, encoding):
    text = f'languages = ["de", "fi"]\r\ntask-dirs = "{OWN}"\r\n[models]\r\n"Ü" = "all.vec"\r\n'
    (folder / "study.toml").write_text(text, encoding)
    monkeypatch.chdir(folder / "tasks")
    plan = plan_of(**read_options("../study.toml"))
    assert (plan.models, len(plan.runs)) == (("Ü",), 2)
    (folder / "all.vec").rename(folder / "tasks/all.vec")
    with pytest.raises(InputError, match="There is no file or folder"):
        plan_of(**read_options("../study.toml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('model = "a"', "study.toml: A study has no option 'model'. Did you mean 'models'"),
        ('transfer = "false"', "transfer takes true or false"),
        ("seed = 1.5", "seed takes a whole number"),
        ("languages = [1]", "languages takes text"),
        ('[models]\nde.vec = "de.vec"', "name with a dot in quotes"),
        ('[models]\na = "de.vec"\nlanguages = ["de"]', "models takes text"),
        ('pooling = "max"\nsuit = "x"', "2 problems"),
        ("models = [", "not a study in TOML"),
    ],
)
def test_a_bad_file(tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_options(tmp_path / "study.toml")
