"""Every window's posteriors, as rows for a spreadsheet."""

from core.identity.evidence import Examination

PLACE = ("runner", "set", "page", "line", "first", "last")


def posterior_table(examination: Examination) -> tuple[list[str], list[list[object]]]:
    """The header and the rows. The set "verdict" is evenly spaced; "sampled" is the random draw."""
    sets = {"verdict": examination.evidence, "sampled": examination.sampled}
    found = [(runner, name, each) for name in sets for runner, each in sets[name].items()]
    writers = list(dict.fromkeys(writer for *_, each in found for writer in each.writers))
    rows: list[list[object]] = []
    for runner, name, evidence in found:
        windows = evidence.windows
        places = zip(
            windows.pages.tolist(), windows.lines.tolist(), *windows.spans.T.tolist(), strict=True
        )
        for place, posterior in zip(places, evidence.posteriors.tolist(), strict=True):
            by_writer = dict(zip(evidence.writers, posterior, strict=True))
            rows.append([runner, name, *place, *(by_writer.get(each, "") for each in writers)])
    return [*PLACE, *writers], rows
