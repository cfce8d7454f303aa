import json

from tests.probing.textcnn.planted import planted_corpus, write_corpus


def test_train_then_explain(linspector, tmp_path):
    corpus = write_corpus(tmp_path / "train.txt", planted_corpus())
    test, model = write_corpus(tmp_path / "test.txt", planted_corpus(60, 1)), tmp_path / "model"
    small = ("--kernels", 8, "--dimensions", 16, "--epochs", 8)
    done = linspector(
        "textcnn", "train", corpus, "--test", test, "--out", model, *small, "--json", "-"
    )
    accuracy = json.loads(done.stdout)["test_accuracy"]
    assert accuracy > 0.9

    asked = ("--show", "L2-3", "--graph", "L1-4:0,7", "--apart", 0.3, "--linked", 0.2)
    out = tmp_path / "units.json"
    done = linspector("units", model, "--corpus", corpus, "--test", test, *asked, "--json", out)
    assert "quince" in done.stdout
    assert "bridges: k links i and j" in done.stdout
    report = json.loads(out.read_text())
    assert [each["name"] for each in report["sets"]] == [f"L{d}-{w}" for d in "12" for w in "345"]
    assert report["pruning"]["redundant"][0] == accuracy
    assert [len(values) for values in report["graphs"][0]["values"]] == [1200, 1200]
    for each in report["sets"]:
        r = each["correlation"]
        live = [unit["index"] for unit in each["units"] if not unit["dead"]]
        triples = [(i, j, k) for i in live for j in live for k in live if i < j and i != k != j]
        assert each["bridges"] == sum(
            r[i][j] < 0.3 and min(r[i][k], r[j][k]) > 0.2 for i, j, k in triples
        )


def test_bad_usage_is_one_message_and_destroys_nothing(linspector, tmp_path):
    corpus = write_corpus(tmp_path / "train.txt", planted_corpus(50))
    before = corpus.read_bytes()
    for arguments, message in [
        (("textcnn", "train", corpus, "--out", corpus), "also an input"),
        (("textcnn", "train", tmp_path / "gone", "--out", tmp_path / "m"), "Could not read gone"),
        (("units", corpus), "either a corpus"),
        (("units", corpus, "--corpus", corpus, "--graph", "L1-3"), "as in L1-3:0,7"),
    ]:
        done = linspector(*arguments)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert corpus.read_bytes() == before


def test_each_command_takes_the_columns_and_says_how_it_read(linspector, tmp_path):
    rows = [(f"x{n}", f"word-{n}.", "ab"[n % 2]) for n in range(60)]
    (table := tmp_path / "t.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    (vectors := tmp_path / "v.vec").write_text(
        "".join(f"word-{n}. {n}.5 {n % 2}.5 {n % 7}.5\n" for n in range(60))
    )
    model, chosen = tmp_path / "model", ("--text-column", 2, "--label-column", 3)
    for arguments in [
        ("textcnn", "train", table, "--out", model, "--kernels", 4, "--epochs", 1, "--json", "-"),
        ("units", model, "--corpus", table, "--json", "-"),
        ("units", vectors, "-l", "de", "--task-dir", table, "--json", "-"),
        ("embed", vectors, "--words", table, "--out", tmp_path / "a.npz"),
    ]:
        done = linspector(*arguments, *chosen)
        assert "text from column 2, label from column 3" in done.stderr
        if "--json" in arguments:
            (line,) = json.loads(done.stdout)["how_read"]
            assert line in done.stderr
    assert "60 of 60 words found" in done.stderr
