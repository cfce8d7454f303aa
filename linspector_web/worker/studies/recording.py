"""The results that belong to a study rather than to the part that made them."""

from django.db import transaction

from linspector_web.jobs.job import Json
from linspector_web.models import Run
from linspector_web.worker.studies import advancing, extending
from linspector_web.worker.studies.parts import CHECK, GATHER, locked

KEEPERS = {CHECK: extending.carry_out, GATHER: advancing.keep_result}


@transaction.atomic
def record(part: Run, result: Json) -> None:
    if study := locked(part.study_id):
        KEEPERS[part.kind](study, part, result)
