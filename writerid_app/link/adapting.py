"""The job that adapts the model in use to the gallery's writers."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from core.engine import Engine
from core.errors import ModelError
from core.models.files import Model, read_model
from core.progress import Listener


@dataclass(frozen=True)
class AdaptationResult:
    """An `Adaptation`, in types that the window's process can receive without torch."""

    model: Model | None  # if it is better
    replaces: tuple[Path, ...]  # the chosen model of its kind, if there is one
    before: dict[str, float]
    after: dict[str, float]
    conclusion: str


def adapt(engine: Engine, encoder_too: bool, *, listener: Listener) -> AdaptationResult:
    from core.training.corpus import commoner_medium, read_gallery
    from core.training.plan import plan_for, recipe_for
    from core.training.recalibrate import recalibrated
    from core.training.train import train

    items, device = read_gallery(engine.gallery), engine.options.device
    model = engine.runner("bilstm" if commoner_medium(items) == "ink" else "cnn").model
    if encoder_too:
        plan = plan_for(recipe_for(model.architecture, {}, model), items, model, listener)
        if not plan.adapting:
            raise ModelError("For this model, or this many writers, use `writerid train`.")
        with tempfile.TemporaryDirectory() as folder:
            trained = train(plan, Path(folder) / "model", device=device, listener=listener)
        found = trained and trained[1]
    else:
        found = recalibrated(model, items, device=device, listener=listener).adaptation
    if not found:
        raise ModelError("This model has no calibration to adapt. See `writerid calibrate`.")
    paths = tuple(
        p for p in engine.options.models if read_model(p).fingerprint == model.fingerprint
    )
    better = found.model if found.better else None
    return AdaptationResult(better, paths, found.before, found.after, found.conclusion)
