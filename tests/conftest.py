import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def session_cache(tmp_path_factory):
    """Tests, and the processes they start, never touch the user's own tables."""
    folder = tmp_path_factory.mktemp("tables")
    os.environ["FASTPUZZLE_CACHE_DIR"] = str(folder)
    return folder
