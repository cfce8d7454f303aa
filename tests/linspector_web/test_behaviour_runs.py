"""Minimal pairs and interventions through the API: the library's results, and who may read what."""

import json
import shlex

import pytest

import probing
from linspector_web.pages.exports import FORMS
from linspector_web.runs.intervene.page import PAGE as INTERVENTION_PAGE
from linspector_web.runs.pairs.page import PAGE as PAIRS_PAGE
from probing_data.minimal_pairs.agreement import build_pairs
from probing_data.minimal_pairs.blimp import BLIMP
from probing_data.minimal_pairs.example import example_treebank
from probing_data.minimal_pairs.pair import MinimalPair, PairSet
from tests.linspector_web.language_models import ROWS, SECRET
from tests.probing.causal.planted import planted


@pytest.fixture(scope="module")
def owner(site):
    return site.client()


def start(owner, lab, kind, files, checkpoints=(), **options):
    options |= {"checkpoints": [owner.upload(lab / each, "part") for each in checkpoints]}
    return owner.start(
        kind=kind,
        model={"uploads": [owner.upload(lab / "model.zip")]},
        pairs=[owner.upload(lab / each, "data") for each in files],
        **{name: value for name, value in options.items() if value},
    )


@pytest.fixture(scope="module")
def runs(owner, lab):
    started = {
        "pairs": start(owner, lab, "pairs", ["mine.csv", "xx.conllu"], ["step-10.zip"], seed=3),
        "intervene": start(owner, lab, "intervene", ["xx.conllu"], max_pairs=50),
    }
    for run in started.values():
        owner.report(run)
    return started


@pytest.fixture(scope="module")
def at_home(lab):
    model, treebank = lab / "model.zip", lab / "xx.conllu"
    return {
        "pairs": probing.score_pairs(
            model, [lab / "mine.csv", treebank], checkpoints=[lab / "step-10.zip"], seed=3
        ),
        "intervene": probing.intervene(model, treebank, max_pairs=50),
    }


@pytest.mark.parametrize("kind", ["pairs", "intervene"])
def test_the_result_is_the_librarys(owner, runs, at_home, kind):
    expected = at_home[kind]
    assert owner.report(runs[kind]) == json.loads(expected.to_json(details=True))
    assert shlex.split(expected.command)[:3] == ["linspector", kind, "model.zip"]
    for form in ("csv", "latex", "markdown", "methods", "bibtex"):
        exported = owner.call("GET", f"/runs/{runs[kind]}/exports/{form}")
        assert exported.text == FORMS[form].write(expected)
    figure = owner.call("GET", f"/runs/{runs[kind]}/figure?format=png")
    assert figure.content.startswith(b"\x89PNG")


def test_only_the_owner_downloads_the_scored_pairs(site, owner, runs, at_home):
    path = f"/runs/{runs['pairs']}/artifact"
    assert owner.call("GET", path).content.decode() == at_home["pairs"].pairs_text()
    assert site.client().call("GET", path).status_code == 404


@pytest.mark.parametrize("kind", ["pairs", "intervene"])
def test_sentences_are_private_until_shared(site, owner, runs, at_home, kind):
    run, stranger = runs[kind], site.client()

    def seen():
        paths = ["report", *(f"exports/{form}" for form in FORMS)]
        answers = [stranger.call("GET", f"/runs/{run}/{path}") for path in paths]
        answers.append(stranger.call("GET", f"/../../runs/{run}/"))
        assert all(answer.ok for answer in answers)
        return [answer.text for answer in answers]

    assert not any(f"near {SECRET}" in text or f"{SECRET}-a" in text for text in seen())
    public = type(at_home[kind]).from_dict(stranger.report(run))
    assert public.summary() == at_home[kind].summary()
    assert (public.table(), public.methods()) == (at_home[kind].table(), at_home[kind].methods())
    owner.call("PATCH", f"/runs/{run}", json={"shares_text": True})
    report, *_, saved_page, page = seen()
    owner.call("PATCH", f"/runs/{run}", json={"shares_text": False})
    assert all("near cat" in text for text in (report, saved_page, page))


def test_blimps_failures_are_public_beside_private_ones():
    pairs = tuple(MinimalPair(good, bad) for good, bad, _ in ROWS)
    sets = [PairSet("wh_island", "wh_island", BLIMP, pairs), PairSet("mine", "mine", "own", pairs)]
    report = probing.score_pairs(planted(), sets).to_dict(details=True)
    assert all(report["failures"].values())
    public = PAIRS_PAGE.for_link_holder(report)
    assert public["failures"] == {"wh_island": report["failures"]["wh_island"]}
    assert "Warstadt" in public["credits"][0]


def test_a_saved_page_needs_no_examples(at_home):
    public = INTERVENTION_PAGE.for_link_holder(at_home["intervene"].to_dict(details=True))
    assert "have not been shared" in FORMS["html"].write(INTERVENTION_PAGE.load(public))


def test_two_checkpoints_are_compared_pair_by_pair(owner, runs, at_home):
    sides = [each.name for each in at_home["pairs"].checkpoints]
    comparison = owner.report(owner.start(kind="compare", runs=[runs["pairs"]], checkpoints=sides))
    expected = json.loads(probing.compare(at_home["pairs"], checkpoints=sides).to_json())
    assert comparison["differences"] == expected["differences"]
    assert comparison["differences"][1]["p_value"] < 0.001


def test_pairs_are_shown_before_any_model_is_sent(owner, lab):
    (built,) = build_pairs([lab / "xx.conllu"], ["number"])
    run = owner.start(kind="pairsets", pairs=[owner.upload(lab / "xx.conllu", "data")])
    report = owner.report(run)
    (shown,) = report["sets"]
    assert shown["first"][0] == [built.pairs[0].good, built.pairs[0].bad]
    assert shown["pairs"] == report["pair_count"] == len(built.pairs)
    assert "gender" in " ".join(report["notes"])
    table = owner.call("GET", f"/runs/{run}/artifact").text
    assert len(table.splitlines()) == 1 + len(built.pairs)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"kind": "pairs"}, "There are no pairs"),
        ({"kind": "intervene"}, "There are no pairs"),
        ({"kind": "pairs", "suite": "blimp", "tasks": ["wh_iland"]}, "Did you mean 'wh_island'"),
        ({"kind": "pairs", "suite": "blimp", "model": {"example": True}}, "language model"),
        ({"kind": "pairs", "pairs": ["mine.csv"]}, "pairs"),
        ({"kind": "pairs", "suite": "blimp", "device": "cpu"}, "device"),
        ({"kind": "intervene", "example": True, "direction": [1]}, "direction"),
        ({"kind": "intervene", "example": True, "revisions": ["a"]}, "revisions"),
        ({"kind": "intervene", "example": True, "max_pairs": 1}, "most pairs"),
    ],
)
def test_a_bad_request_is_refused_at_once(owner, request_, message):
    answer = owner.call("POST", "/runs", json={"model": {"hub": "acme/tiny"}} | request_)
    assert answer.status_code == 422
    assert message in answer.json()["detail"]


def test_the_examples_treebank_gives_sound_pairs(tmp_path):
    (path := tmp_path / "example.conllu").write_text(example_treebank())
    (built,) = build_pairs([path])
    assert len(built.pairs) > 200
    assert {pair.nouns_between for pair in built.pairs} == {0, 1, 2}
    for pair in built.pairs:
        subject, (good, bad) = pair.good.split()[1], pair.forms
        assert subject.endswith("s") == bad.endswith("s") != good.endswith("s")
