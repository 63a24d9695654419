import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

os.environ["WRITERID_CORES"] = "1"  # helper processes would not see what a test patches

DATA = Path(os.environ.get("WRITERID_DATA") or Path(__file__).resolve().parents[2] / "shared/data")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real handwriting, which is not part of the repository."""
    if not DATA.is_dir():
        assert not os.environ.get("WRITERID_REQUIRE_DATA"), f"{DATA} is missing"
        pytest.skip(f"needs the real handwriting in {DATA}")
    return DATA


@pytest.fixture(scope="session")
def stocked_engine(tmp_path_factory):
    """With `tests.pages.NAMES` enrolled in both media. It is shared, so leave it unchanged."""
    from tests.pages import stock

    return stock(tmp_path_factory.mktemp("analyses") / "gallery")
