"""What a run has on disk."""

import logging
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID
from zipfile import ZipFile

from django.conf import settings

from linspector_web.jobs.job import ARTIFACT, BULK


@dataclass(frozen=True)
class RunFiles:
    run: UUID
    lease: UUID
    study: UUID | None

    @property
    def scratch(self) -> Path:
        return Path(settings.WORK_ROOT, str(self.lease))

    @property
    def store(self) -> Path:
        """The finished work that its attempts share, and no run outside its study sees."""
        return Path(settings.WORK_ROOT, str(self.study or self.run))

    @property
    def artifact(self) -> Path:
        """The file that the run made for its owner, if it made one."""
        return Path(settings.ARTIFACT_ROOT, str(self.run))

    @property
    def bulk(self) -> Path:
        """The details that are too large for the database. They last as long as the run."""
        return Path(settings.BULK_ROOT, f"{self.run}.zip")

    def bulk_detail(self, name: str) -> str | None:
        with suppress(FileNotFoundError, KeyError), ZipFile(self.bulk) as file:
            return file.read(name).decode()
        return None

    def keep_made(self) -> None:
        """The work folder may be on another disk. A full one must not cost the report too."""
        for name, place in ((BULK, self.bulk), (ARTIFACT, self.artifact)):
            try:
                if (made := self.scratch / name).exists():
                    shutil.move(made, place)
            except OSError:
                logging.getLogger(__name__).exception("Could not keep the file of run %s", self.run)
                place.unlink(missing_ok=True)

    def remove_kept(self) -> None:
        self.artifact.unlink(missing_ok=True)
        self.bulk.unlink(missing_ok=True)

    def remove_work(self, *, keeps_store: bool) -> None:
        """Its links to its uploads, which would keep their content on disk, and what it derived."""
        shutil.rmtree(self.scratch, ignore_errors=True)
        if not keeps_store:
            shutil.rmtree(self.store, ignore_errors=True)
