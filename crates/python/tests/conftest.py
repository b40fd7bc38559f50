import subprocess
import sys
import textwrap

import pytest


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture
def run_script(monkeypatch):
    """Runs a program in an interpreter of its own, which has to end well, and gives what it has printed."""

    def run(source, **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        header = (
            "import os, signal, sys, threading, time\nimport numpy as np\nimport teralife\nfrom teralife import Board\n"
        )
        done = subprocess.run(
            [sys.executable, "-c", header + textwrap.dedent(source)],
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
