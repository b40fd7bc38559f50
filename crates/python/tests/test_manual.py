import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    ("page", "files"), [("docs/python.md", ["ash.png", "census.html", "gun.gif"]), ("README.md", [])]
)
def test_the_examples_of_a_page_run(page, files):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert examples
    subprocess.run([sys.executable, "-c", "\n".join(examples)], check=True)
    assert all(Path(name).stat().st_size > 1000 for name in files)


def test_the_notebook_gives_its_pictures():
    notebook = nbformat.read(ROOT / "examples/ash.ipynb", 4)
    nbclient.execute(notebook)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in data for data in shown) >= 2
    pages = [data["text/html"] for data in shown if "text/html" in data]
    assert any("<td>block</td>" in page and "<img" in page for page in pages)
    assert any("image/gif" in page for page in pages)
