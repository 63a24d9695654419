"""What people are asked to write."""

from dataclasses import dataclass
from importlib.resources import files

COPY = "Copy this line in your everyday handwriting, at your usual speed."
COMPOSE = "Answer in about a line, in any language, in your everyday handwriting."


@dataclass(frozen=True)
class PromptSet:
    title: str
    instruction: str
    prompts: tuple[str, ...]


def shipped_prompts() -> tuple[PromptSet, ...]:
    def read(name: str) -> tuple[str, ...]:
        path = files("resources") / "prompts" / f"{name}.txt"
        return tuple(path.read_text(encoding="utf-8").splitlines())

    return (
        PromptSet("English", COPY, read("english")),
        PromptSet("中文 Chinese", COPY, read("chinese")),
        PromptSet("Free writing", COMPOSE, read("free")),
    )
