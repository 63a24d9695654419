"""Model files: safetensors holding an encoder's weights, its description and its calibration."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from core.errors import ModelError

FORMAT_VERSION = 2  # 1 differs in its calibration alone, which `writerid calibrate` replaces
READERS = "ink_reader", "page_reader", "strip_reader"  # they find the writing, and judge no hand
Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Model:
    architecture: str
    settings: Mapping[str, Any]  # keyword arguments of the architecture's network
    weights: Arrays
    fingerprint: str  # of the weights; embeddings are cached under it
    about: Mapping[str, Any] = field(default_factory=dict)  # recipe, who it trained on, figures
    calibration: Arrays = field(default_factory=dict)  # keyed "<medium>/<name>"

    def part(self, group: str) -> Arrays:
        """The calibration's arrays in one group, such as a medium, by their own names."""
        found = ((key.rpartition("/"), array) for key, array in self.calibration.items())
        return {name: array for (within, _, name), array in found if within == group}

    def with_part(self, group: str, arrays: Arrays) -> "Model":
        added = {f"{group}/{name}": array for name, array in arrays.items()}
        return replace(self, calibration={**self.calibration, **added})


def shipped_model(name: str) -> Path:
    return Path(str(files("resources") / "models" / f"{name}.safetensors"))


def fingerprint_of(arrays: Arrays) -> str:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(name.encode() + arrays[name].tobytes())
    return digest.hexdigest()[:16]


def write_model(model: Model, path: Path) -> None:
    groups = {"weights": model.weights, "calibration": model.calibration}
    arrays = {
        f"{group}/{name}": array.copy(order="C")
        for group, members in groups.items()
        for name, array in members.items()
    }
    header = {
        "format": FORMAT_VERSION,
        "architecture": model.architecture,
        "settings": model.settings,
        "fingerprint": model.fingerprint,
        "about": model.about,
    }
    draft = path.with_name(path.name + ".draft")
    save_file(arrays, draft, {"writerid": json.dumps(header)})
    draft.replace(path)


def read_model(path: Path) -> Model:
    groups: dict[str, dict[str, NDArray[Any]]] = {"weights": {}, "calibration": {}}
    try:
        with safe_open(path, "np") as file:
            header = json.loads(file.metadata()["writerid"])
            if header.pop("format") > FORMAT_VERSION:
                raise ModelError(f"{path} needs a newer WriterID.")
            for key in file.keys():  # noqa: SIM118  (not a dict)
                group, name = key.split("/", 1)
                groups[group][name] = file.get_tensor(key)
        return Model(weights=groups["weights"], calibration=groups["calibration"], **header)
    except OSError as error:
        raise ModelError(f"Cannot open the model {path}: {error}") from error
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is not a WriterID model, or is damaged.") from error
