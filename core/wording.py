"""Numbers as they stand in sentences for the user."""

from collections.abc import Sequence


def percent(probability: float) -> str:
    """Rounded, but never to certainty."""
    if probability >= 0.995:
        return ">99%"
    return "<1%" if probability < 0.005 else f"{probability:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def numbered(noun: str, runs: Sequence[tuple[int, int]]) -> str:
    """Such as "lines 1–4, 7", from the first and last number of each run."""
    numbers = ", ".join(f"{first}–{last}" if last > first else f"{first}" for first, last in runs)
    return f"{noun}{'s' * (not numbers.isdigit())} {numbers}"
