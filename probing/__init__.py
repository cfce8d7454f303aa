"""Find out what word vectors and language models know. Start with `probe`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from probing.process import limit_spinning
from probing.version import __version__
from probing_data.errors import InputError

if TYPE_CHECKING:
    from probing.causal.report import InterventionReport
    from probing.causal.run import intervene, run_intervention
    from probing.causal.spec import InterventionSpec
    from probing.comparison import Comparison, compare
    from probing.minimal_pairs.report import PairsReport
    from probing.minimal_pairs.run import log_probabilities, run_pairs, score_pairs
    from probing.minimal_pairs.spec import PairsSpec
    from probing.pipeline.embed import embed, layers
    from probing.pipeline.from_arrays import probe_arrays
    from probing.pipeline.predict import predict
    from probing.pipeline.run import probe, run
    from probing.pipeline.training_curve import across_training
    from probing.probes.fitted import FittedProbe
    from probing.report import Report
    from probing.schema import Score
    from probing.spec import RunSpec
    from probing.studies.result import Study
    from probing.studies.run import study
    from probing.studies.spec import StudySpec
    from probing.training.train import train_textcnn
    from probing.units.explain import explain_units

limit_spinning()

__all__ = [
    "Comparison",
    "FittedProbe",
    "InputError",
    "InterventionReport",
    "InterventionSpec",
    "PairsReport",
    "PairsSpec",
    "Report",
    "RunSpec",
    "Score",
    "Study",
    "StudySpec",
    "__version__",
    "across_training",
    "compare",
    "embed",
    "explain_units",
    "intervene",
    "layers",
    "log_probabilities",
    "predict",
    "probe",
    "probe_arrays",
    "run",
    "run_intervention",
    "run_pairs",
    "score_pairs",
    "study",
    "train_textcnn",
]

# Imported on first use, so that `linspector --help` and the web process do not wait for NumPy.
_MODULES = {
    "Comparison": "comparison",
    "FittedProbe": "probes.fitted",
    "InterventionReport": "causal.report",
    "InterventionSpec": "causal.spec",
    "PairsReport": "minimal_pairs.report",
    "PairsSpec": "minimal_pairs.spec",
    "Report": "report",
    "RunSpec": "spec",
    "Score": "schema",
    "Study": "studies.result",
    "StudySpec": "studies.spec",
    "across_training": "pipeline.training_curve",
    "compare": "comparison",
    "embed": "pipeline.embed",
    "explain_units": "units.explain",
    "intervene": "causal.run",
    "layers": "pipeline.embed",
    "log_probabilities": "minimal_pairs.run",
    "predict": "pipeline.predict",
    "probe": "pipeline.run",
    "probe_arrays": "pipeline.from_arrays",
    "run": "pipeline.run",
    "run_intervention": "causal.run",
    "run_pairs": "minimal_pairs.run",
    "score_pairs": "minimal_pairs.run",
    "study": "studies.run",
    "train_textcnn": "training.train",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'probing' has no attribute '{name}'")
    return getattr(import_module(f"probing.{_MODULES[name]}"), name)
