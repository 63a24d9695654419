"""`writerid export-gallery` and `import-gallery`."""

from pathlib import Path

import click

from core.errors import WriterIdError
from core.gallery.transfer import export_gallery, import_gallery
from core.wording import counted
from writerid_app.cli import output
from writerid_app.cli.commands.writers import opened
from writerid_app.cli.parameters import gallery_option, json_option


@click.command("export-gallery")
@gallery_option
@click.option("--name", "names", multiple=True, help="Only this writer. May be repeated.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def export_command(gallery: Path, names: tuple[str, ...], force: bool, file: Path) -> None:
    """Save the gallery, or chosen writers, as one FILE, such as class.writerid."""
    if file.exists() and not force:
        raise WriterIdError(f"{file} exists. Choose another name, or add --force to replace it.")
    with opened(gallery) as store:
        left_out = export_gallery(store, file, names or None)
    for note in [*left_out, f"Saved {file}. It holds handwriting: keep it private."]:
        output.message(note)
    if left_out:
        raise click.exceptions.Exit(1)


@click.command("import-gallery")
@gallery_option
@json_option
@click.argument("file", type=click.Path(readable=False, path_type=Path))
def import_command(gallery: Path, as_json: bool, file: Path) -> None:
    """Add the writers in a FILE that export-gallery saved.

    Someone who only shares a name with an enrolled writer is added as "Name (2)".
    """
    with opened(gallery) as store:
        for added in import_gallery(store, file):
            name = added.writer.name
            row = {"writer": name, "new": added.new, "repeated": added.repeated}
            known = f", {added.repeated:,} already there" if added.repeated else ""
            output.result(
                row, f"{name}: {counted(added.new, 'sample')} added{known}", as_json=as_json
            )
