"""Small real German vectors, so that a first probe needs no download and no upload.

They are Explosion's fastText vectors from spaCy's de_core_news_lg 3.8.0 (CC0), cut to the words of
the bundled German tasks and to their 100 principal components.
"""

from pathlib import Path

EXAMPLE_VECTORS = Path(__file__).parent / "german-example.vec.xz"
EXAMPLE_LANGUAGE = "de"
