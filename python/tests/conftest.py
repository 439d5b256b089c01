"""What the tests share. Each has an empty folder, and a registry with nothing added."""

import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

from npuz import _registry

ROOT = Path(__file__).parents[2]
HARDEST = "8 6 7 2 5 4 3 0 1"
# Korf's first 15-puzzle, for the goal blank-first. No search here solves it in a second.
ENDLESS = {"start": "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3", "goal": "blank-first"}

# A shell starts a job in the background with Ctrl-C ignored, and Python would leave it so.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def fresh(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    for table in (_registry.heuristics, _registry.solvers, _registry.domains):
        table.clear()
    _registry.add({}, {})


def manhattan(states, goal):
    """Manhattan distance on a square board."""
    side = int(len(goal) ** 0.5)
    rows, columns = np.divmod(np.arange(len(goal)), side)
    homes = np.argsort(goal)[states]
    return ((abs(rows - rows[homes]) + abs(columns - columns[homes])) * (states != 0)).sum(axis=1)


def command(*words, script=None):
    """Runs the `npuz` command, or a script with `npuz.main()` at its end."""
    if script:
        Path("mine.py").write_text(textwrap.dedent(script))
    start = ["mine.py"] if script else ["-m", "npuz"]
    return subprocess.run(
        [sys.executable, *start, *words], capture_output=True, text=True, check=False
    )
