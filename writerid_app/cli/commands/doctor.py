"""`writerid doctor`: is this installation, and this gallery, in working order?"""

import platform
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import get_args

import click

from core.errors import WriterIdError
from core.models.files import READERS, fingerprint_of, read_model, shipped_model
from core.windows import RunnerName
from core.wording import counted
from writerid_app.cli import output
from writerid_app.cli.commands.writers import opened
from writerid_app.cli.parameters import gallery_option, json_option

Findings = Iterator[tuple[bool, str]]  # whether all is well, and what was found


@click.command("doctor")
@gallery_option
@json_option
@click.option("--rebuild-index", is_flag=True, help="Make the gallery's index anew from its files.")
def doctor(gallery: Path, as_json: bool, rebuild_index: bool) -> None:
    """Check the compute device, the models and every file of the gallery."""
    checks: dict[str, Callable[[], Findings]] = {
        "versions": _versions,
        "device": _device,
        **{f"{runner} model": partial(_model, runner) for runner in get_args(RunnerName)},
        **{reader.replace("_", " "): partial(_model, reader) for reader in READERS},
        "gallery": partial(_gallery, gallery, rebuild=rebuild_index),
    }
    healthy = True
    for check, findings in checks.items():
        for ok, detail in _with_failure(findings):
            sentence = f"{'ok' if ok else 'PROBLEM':8} {check}: {detail}"
            output.result({"check": check, "ok": ok, "detail": detail}, sentence, as_json=as_json)
            healthy &= ok
    if not healthy:
        raise click.exceptions.Exit(1)


def _with_failure(findings: Callable[[], Findings]) -> Findings:
    try:
        yield from findings()
    except (WriterIdError, ImportError, OSError) as error:  # the last two: a broken torch
        yield False, str(error)


def _versions() -> Findings:
    packages = ", ".join(
        f"{name} {version(name)}" for name in ("writerid", "torch", "PySide6-Essentials")
    )
    yield True, f"{packages}, Python {platform.python_version()} on {platform.system()}"


def _device() -> Findings:
    from core.models.devices import Compute

    yield True, Compute().describe()


def _model(name: str) -> Findings:
    path = shipped_model(name)
    model = read_model(path)
    if fingerprint_of(model.weights) != model.fingerprint:
        yield False, f"{path} is damaged. Install WriterID again."
    elif not model.calibration and name not in READERS:
        yield False, f"{path} has no calibration."
    else:
        weights = sum(array.size for array in model.weights.values())
        yield True, f"{weights:,} weights, fingerprint {model.fingerprint}"


def _gallery(folder: Path, *, rebuild: bool) -> Findings:
    with opened(folder) as gallery:
        if rebuild:
            gallery.rebuild()
        problems = gallery.check()
        writers = gallery.snapshot().writers
    samples = sum(len(writer.samples) for writer in writers)
    yield True, f"{counted(len(writers), 'writer')} and {counted(samples, 'sample')} in {folder}"
    yield from ((False, problem) for problem in problems)
