"""No files import each other in a circle, not even inside a function or for types alone."""

import graphlib

import grimp
import pytest

PACKAGES = ("probing_data", "probing", "linspector_web", "linspector_cli")


def check_for_circles(*packages):
    graph = grimp.build_graph(*packages, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    graphlib.TopologicalSorter(imports).prepare()


def test_our_files_form_no_circle():
    check_for_circles(*PACKAGES)


def test_a_circle_is_found(tmp_path, monkeypatch):
    (package := tmp_path / "circular").mkdir()
    (package / "__init__.py").touch()
    (package / "a.py").write_text("import circular.b")
    (package / "b.py").write_text("def late():\n    import circular.a")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(graphlib.CycleError):
        check_for_circles("circular")
