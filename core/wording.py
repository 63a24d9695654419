"""Numbers as they stand in sentences for the user."""


def percent(probability: float) -> str:
    """Rounded, but never to certainty."""
    if probability >= 0.995:
        return ">99%"
    return "<1%" if probability < 0.005 else f"{probability:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
