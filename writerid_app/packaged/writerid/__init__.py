"""Who wrote this? Identifies, compares and searches handwriting, from pen ink or scans.

engine = writerid.Engine("gallery")
engine.enrol("Writer A", ["a1.inkml", "a2.png"])
print(engine.identify("query.inkml").writer)
"""

# pyproject.toml installs this folder as the package `writerid`. These names are the stable ones.
from core.analysis.compare import Comparison
from core.analysis.search import Match, Ranking
from core.errors import GalleryError, ModelError, SampleError, WriterIdError
from core.formats import Hints
from core.identity.verdict import Candidate, Verdict
from core.ink.ink import Ink
from core.options import Options
from core.scan.scan import Scan
from writerid_app.api import Engine, read

__all__ = [
    "Candidate",
    "Comparison",
    "Engine",
    "GalleryError",
    "Hints",
    "Ink",
    "Match",
    "ModelError",
    "Options",
    "Ranking",
    "SampleError",
    "Scan",
    "Verdict",
    "WriterIdError",
    "read",
]
