import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support import LONG

# These need pseudo-terminals and resource limits.
collect_ignore = ["faults/test_processes.py", "faults/test_limits.py"] * (sys.platform == "win32")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=400 if LONG else 60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees or touches the folders of whoever runs it."""
    for variable, folder in {
        "HOME": "home",
        "XDG_CONFIG_HOME": "config",
        "XDG_DATA_HOME": "data",
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": "data",
        "TRACKER_SAVES": "saves",
    }.items():
        monkeypatch.setenv(variable, str(tmp_path / folder))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)
