"""Making and following studies of toy vectors on a site."""

from tests.samples import write_task, write_vectors


class Lab:
    """An owner with a folder of files."""

    def __init__(self, site, folder, address=None):
        self.site, self.folder, self.owner = site, folder, site.client(address)

    def vectors(self, name, signal=2.0):
        return [self.owner.upload(write_vectors(self.folder / name, signal=signal))]

    def model(self, name, signal=2.0):
        return {"uploads": self.vectors(name, signal)}

    def family(self, *codes, signal=1.0):
        files = [{"language": it, "uploads": self.vectors(f"cc.{it}.vec", signal)} for it in codes]
        return {"by_language": files}

    def tasks(self, *codes, words=600):
        paths = {code: write_task(self.folder / f"colour_{code}.tsv", words) for code in codes}
        return [
            {"language": code, "uploads": [self.owner.upload(path, "data")]}
            for code, path in paths.items()
        ]

    def start(self, *models, languages=("de",), **more):
        if "tasks_by_language" not in more:
            more["tasks_by_language"] = self.tasks(*languages)
        return self.owner.start(kind="study", models=models, languages=languages, **more)

    def add(self, study, **addition):
        """The check's error, if any."""
        response = self.owner.call("POST", f"/runs/{study}/additions", json=addition)
        assert response.status_code == 201, response.text
        return self.owner.wait(response.json()["id"])["error"]

    def cells(self, study):
        return self.owner.call("GET", f"/runs/{study}/cells").json()

    def uploads(self):
        return set((self.site.home / "uploads").iterdir())
