"""What `writerid calibrate` does: adapt a calibrated model, or calibrate one afresh."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.errors import ModelError
from core.identity.calibration import is_calibrated
from core.models.architectures import runner_type
from core.models.files import Model
from core.progress import Listener, ignore
from core.training.about import by_training, with_calibrators
from core.training.calibration.adaptation import Adaptation, adapted
from core.training.calibration.fit import calibrated
from core.training.calibration.stand_in import StandIn
from core.training.corpus import Item, commoner_medium, digests_of


@dataclass(frozen=True, eq=False)
class Recalibration:
    model: Model
    adaptation: Adaptation | None  # None if the calibration was made afresh
    faults: list[str]  # files that cannot be read


def recalibrated(
    model: Model,
    items: Sequence[Item],
    *,
    afresh: bool = False,
    stand_in: Model | None = None,
    device: str = "auto",
    listener: Listener = ignore,
) -> Recalibration:
    """Only writers whom the encoder never saw are scored. The others help to fit the projection.

    A `stand_in` asks for a fresh calibration.
    """
    if stand_in and stand_in.architecture != model.architecture:
        raise ModelError("A stand-in must be a model of the same kind.")
    media = runner_type(model.architecture).media
    digests, faults = digests_of([item for item in items if item.medium in media], listener)
    trained, aside = by_training(model, digests)
    medium, adaptation = commoner_medium(aside), None
    if is_calibrated(model, medium) and not (afresh or stand_in):
        aside = [item for item in aside if item.medium == medium]
        adaptation = adapted(model, aside, device=device, listener=listener)
        if not adaptation.better:
            return Recalibration(model, adaptation, faults)
        model = adaptation.model
    else:
        second = StandIn(stand_in, digests, device, listener) if stand_in else None
        model = calibrated(model, trained, aside, stand_in=second, device=device, listener=listener)
    about = with_calibrators(model, aside, digests, afresh=adaptation is None)
    model = replace(model, about=about)
    return Recalibration(model, adaptation and replace(adaptation, model=model), faults)
