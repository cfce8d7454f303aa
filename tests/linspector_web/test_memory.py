import psutil
import pytest

from linspector_web.config import memory


@pytest.mark.parametrize(
    ("groups", "files", "limit"),
    [
        ("0::/", {"memory.max": "5000"}, 5000),
        ("0::/lab/site", {"lab/memory.max": "5000", "lab/site/memory.max": "max"}, 5000),
        ("5:cpu:/\n4:memory:/docker/a1\n0::/", {"memory/memory.limit_in_bytes": "5000"}, 5000),
        ("4:memory:/", {"memory/memory.limit_in_bytes": "9223372036854771712"}, None),
        ("0::/site", {"site/memory.max": "max", "other/memory.max": "5000"}, None),
    ],
    ids=["docker", "systemd", "docker on version 1", "none on version 1", "another's"],
)
def test_a_cgroups_limit_counts(tmp_path, groups, files, limit):
    for name, content in {"../../../proc/self/cgroup": groups, **files}.items():
        path = (tmp_path / "sys/fs/cgroup" / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{content}\n")
    assert memory.total(tmp_path) == (limit or psutil.virtual_memory().total)


def test_without_cgroups_the_machines_memory_counts(tmp_path):
    assert memory.total(tmp_path) == psutil.virtual_memory().total
