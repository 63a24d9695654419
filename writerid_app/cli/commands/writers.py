"""`writerid writers`, `remove`, `rename` and `merge`. None of them loads a model."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from core.errors import GalleryError
from core.gallery.entries import SampleEntry, WriterEntry
from core.gallery.gallery import Gallery
from core.wording import counted
from writerid_app.cli import output
from writerid_app.cli.parameters import gallery_option, json_option
from writerid_app.places import attach_stray_drafts
from writerid_app.state.holdings import holdings

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


@contextmanager
def opened(folder: Path) -> Iterator[Gallery]:
    """The gallery, with whatever it had to repair told afterwards."""
    attach_stray_drafts(folder)
    gallery = Gallery(folder)
    try:
        yield gallery
    finally:
        for notice in gallery.take_notices():
            output.message(notice)


def _sample_of(writer: WriterEntry, wanted: str) -> SampleEntry:
    found = [e for e in writer.samples if wanted and wanted in (e.id, e.provenance.file)]
    if not found:
        raise GalleryError(f"{writer.name} has no sample {wanted}. See writers --samples.")
    if found[1:]:
        ids = ", ".join(entry.id for entry in found)
        raise GalleryError(f"{writer.name} has several samples from {wanted}. Give an id: {ids}.")
    return found[0]


def _ask(question: str, *, yes: bool) -> None:
    if not yes:
        click.confirm(output.printable(f"{question} This cannot be undone."), abort=True, err=True)


@click.command("writers")
@gallery_option
@json_option
@click.option("--samples", is_flag=True, help="List each sample too, with its id.")
def writers(gallery: Path, as_json: bool, samples: bool) -> None:
    """List the enrolled writers, oldest first."""
    with opened(gallery) as store:
        enrolled = store.snapshot().writers
    if not enrolled:
        output.message(f"Nobody is enrolled in {gallery}.")
    for writer in enrolled:
        row: dict[str, object] = {"writer": writer.name, "samples": len(writer.samples)}
        listed = writer.samples if samples else ()
        if listed:
            row["entries"] = [{"id": s.id, "kind": s.medium, **vars(s.provenance)} for s in listed]
        days = counted(len(writer.days), "day")
        output.result(row, f"{writer.name}: {holdings(writer)}, on {days}", as_json=as_json)
        for entry in () if as_json else listed:
            facts = (entry.id, entry.medium, entry.provenance.date, entry.provenance.file)
            click.echo(output.printable("  " + "  ".join(filter(None, facts))))


@click.command("remove")
@gallery_option
@yes_option
@click.option(
    "--sample",
    "samples",
    multiple=True,
    metavar="ID",
    help="Remove only this sample, by its id or its file's name (see writers --samples). "
    "May be repeated.",
)
@click.argument("name")
def remove(gallery: Path, yes: bool, samples: tuple[str, ...], name: str) -> None:
    """Delete a writer, their writing and all that was computed from it."""
    with opened(gallery) as store:
        writer = store.writer(name)
        if not samples:
            _ask(f"Remove {writer.name} ({holdings(writer)})?", yes=yes)
            store.remove(name)
            output.message(f"Removed {writer.name}.")
        else:
            entries = list(dict.fromkeys(_sample_of(writer, each) for each in samples))
            titles = ", ".join(entry.provenance.file or entry.id for entry in entries)
            which = f"{writer.name}'s sample{'s' * (len(entries) > 1)} {titles}"
            last = " They have no other, so they are removed too."
            _ask(f"Remove {which}?{last * (len(entries) == len(writer.samples))}", yes=yes)
            for entry in entries:
                store.remove_sample(entry.id)
            output.message(f"Removed {which}.")


@click.command("rename")
@gallery_option
@click.argument("old")
@click.argument("new")
def rename(gallery: Path, old: str, new: str) -> None:
    """Change a writer's name from OLD to NEW."""
    with opened(gallery) as store:
        store.rename(old, new)
    output.message(f"Renamed {old} to {new}.")


@click.command("merge")
@gallery_option
@yes_option
@click.argument("source")
@click.argument("target")
def merge(gallery: Path, yes: bool, source: str, target: str) -> None:
    """Give all of SOURCE's writing to TARGET. The name SOURCE goes."""
    with opened(gallery) as store:
        giver, taker = store.writer(source), store.writer(target)
        _ask(f"Merge {giver.name} into {taker.name}?", yes=yes)
        store.merge(source, target)
    output.message(f"Merged {giver.name} into {taker.name}.")
