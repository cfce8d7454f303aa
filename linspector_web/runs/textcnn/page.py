"""A trained TextCNN's page: its training, above the explanation of its kernels."""

from typing import Any

from linspector_web.jobs.job import Json
from linspector_web.runs.units.page import UnitsPage


class TextCnnPage(UnitsPage):
    template = "result/textcnn.html"

    def context(self, result: Json) -> dict[str, Any]:
        page, training = super().context(result), result["training"]
        page["page_data"]["training"] = {key: training[key] for key in ("curve", "best_epoch")}
        return {**page, "training": training}


PAGE = TextCnnPage()
