"""A whole run: from a plan to a calibrated model on disk."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from safetensors import SafetensorError

from core.errors import CancelledError, ModelError
from core.models.devices import Compute
from core.models.files import Model, write_model
from core.models.runner import model_of
from core.progress import Listener, Progress, ignore
from core.training.about import about_of, hashed, with_calibrators
from core.training.calibration.adaptation import Adaptation, adapted
from core.training.calibration.fit import calibrated
from core.training.corpus import by_writer
from core.training.loop import StepReport, Training, notes_of
from core.training.networks import batches_of, network_settings, new_network
from core.training.plan import Plan
from core.training.process_group import ProcessGroup, process_group
from core.training.settings import settings_of
from core.training.validation import Validation

CHECKPOINTS = 20  # in a run, at least
CHECKPOINT_SECONDS = 300


@dataclass(frozen=True)
class Milestone:
    """Loss and accuracy are those of single training windows since the last checkpoint."""

    step: int
    seconds: float
    loss: float
    accuracy: float
    validation_accuracy: float | None
    validated_on: str


def checkpoint_of(out: Path) -> Path:
    return out.with_name(out.name + ".checkpoint")


def check_destination(out: Path, *, resume: bool, overwrite: bool) -> None:
    checkpoint = checkpoint_of(out)
    if not (out.parent.is_dir() and os.access(out.parent, os.W_OK)):
        raise ModelError(f"{out.parent} is not a folder that can be written to.")
    if resume and not checkpoint.exists():
        raise ModelError(f"There is nothing to resume: {checkpoint} does not exist.")
    if checkpoint.exists() and not (resume or overwrite):
        raise ModelError(f"{checkpoint} holds an unfinished run. Add --resume or --overwrite.")
    if out.exists() and not (resume or overwrite):
        raise ModelError(f"{out} exists. Add --overwrite to replace it.")


def train(
    plan: Plan,
    out: Path,
    *,
    resume: bool = False,
    calibrate: bool = True,
    device: str = "auto",
    listener: Listener = ignore,
    report: Callable[[Milestone], object] = lambda milestone: None,
) -> tuple[Model, Adaptation | None] | None:
    """The model and, if it adapts another, how that went. Only the first process gets them.

    If `listener` cancels the work, it is kept in a checkpoint beside `out`.
    """
    recipe, checkpoint, writers = plan.recipe, checkpoint_of(out), len(by_writer(plan.trained))
    seconds = _seconds_so_far(plan, checkpoint) if resume else 0.0
    with process_group(device) as group:
        if recipe.batch < 2 * group.size:
            raise ModelError(f"{group.size} processes need a batch of {2 * group.size} or more.")
        network = new_network(recipe, writers, plan.parent)
        listener(Progress("Preparing the writing", 0, 1))
        batches = batches_of(plan.trained, recipe, group.workers)
        training = Training(network, batches, recipe, group.device, group)
        if plan.adapting:
            training.keep_statistics()
        if resume:
            training.restore(checkpoint)
        elif plan.parent:
            training.imprint()
        seconds = _fit(training, plan, group, checkpoint, seconds, listener, report)
    if group.rank:
        return None
    about = about_of(
        replace(recipe, steps=training.step),
        plan.trained,
        plan.aside,
        seconds=seconds,
        device=Compute(device).describe() + f" × {group.size}" * (group.size > 1),
        held_out=plan.held_out,
        parent=plan.parent,
        digests=plan.digests,
    )
    model = model_of(
        training.average, recipe.architecture, network_settings(recipe, writers), about
    )
    adaptation = None
    if plan.parent and plan.adapting and calibrate:
        model = replace(model, calibration=plan.parent.calibration)
        adaptation = adapted(
            model, plan.aside, before=plan.parent, device=device, listener=listener
        )
        model = adaptation.model
    elif plan.aside and calibrate:
        model = calibrated(model, plan.trained, plan.aside, device=device, listener=listener)
        model = replace(model, about=with_calibrators(model, plan.aside, plan.digests))
    write_model(model, out)
    checkpoint.unlink()
    return model, adaptation


def _fit(
    training: Training,
    plan: Plan,
    group: ProcessGroup,
    checkpoint: Path,
    seconds: float,
    listener: Listener,
    report: Callable[[Milestone], object],
) -> float:
    """Take the remaining steps. Returns the seconds that all of them have taken."""
    steps, identity = plan.recipe.steps, _identity(plan)
    validation = None if group.rank else Validation(plan)
    recent: list[StepReport] = []
    saved_at = time.monotonic()
    for step in training.run():
        if not math.isfinite(step.loss):
            raise ModelError(f"Training diverged at step {step.step}. Try a lower rate.")
        recent.append(step)
        stop = False
        try:
            listener(Progress("Training", step.step, steps, fmean(r.loss for r in recent[-50:])))
        except CancelledError:
            stop = True
        stop, elapsed = group.anyone(stop), time.monotonic() - saved_at
        due = step.step % max(steps // CHECKPOINTS, 50) == 0 or elapsed > CHECKPOINT_SECONDS
        if group.anyone(due) or stop or step.step == steps:
            seconds += elapsed
            if not group.local_rank:  # so that machines need no shared disk to resume
                training.save(checkpoint, seconds=seconds, **identity)
            if stop:
                raise CancelledError(f"Stopped at step {step.step:,} of {steps:,}.")
            if validation:
                means = fmean(r.loss for r in recent), fmean(r.accuracy for r in recent)
                validated = validation.accuracy(training), validation.on
                report(Milestone(step.step, seconds, *means, *validated))
            recent, saved_at = [], time.monotonic()
    return seconds


def _identity(plan: Plan) -> dict[str, Any]:
    """All that a resumed run must share with its first part. The steps may change."""
    settings = {name: value for name, value in settings_of(plan.recipe).items() if name != "steps"}
    return {
        "recipe": plan.recipe.architecture,
        **settings,
        "corpus": hashed(*(item.writer + plan.digests[item] for item in plan.trained)),
        "model to start from": plan.parent and plan.parent.fingerprint,
    }


def _seconds_so_far(plan: Plan, checkpoint: Path) -> float:
    try:
        notes = notes_of(checkpoint)
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{checkpoint} is not a checkpoint, or is damaged.") from error
    for name, value in _identity(plan).items():
        if notes.get(name) != value:
            raise ModelError(f"{checkpoint} is from a run with another {name}.")
    return float(notes["seconds"])
