"""The Python package beside the Rust library and other ways to run Life from Python, each from array to array.

It needs a release build of the package, cargo and SciPy. cellpylib and python-lifelib are timed if they are installed.
"""

import contextlib
import importlib
import importlib.util
import os
import signal
import statistics
import subprocess
import threading
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
import teralife
from numpy.typing import NDArray

Cells = NDArray[np.uint8]
Stepper = Callable[[Cells, int], Cells]


def by_numpy(cells: Cells, generations: int) -> Cells:
    """Sums down the columns and then along the rows, which takes four rolls in place of the usual eight."""
    for _ in range(generations):
        columns = cells + np.roll(cells, 1, -2) + np.roll(cells, -1, -2)
        nine = columns + np.roll(columns, 1, -1) + np.roll(columns, -1, -1)
        cells = ((nine - cells | cells) == 3).view(np.uint8)
    return cells


def by_scipy(cells: Cells, generations: int) -> Cells:
    ndimage = importlib.import_module("scipy.ndimage")
    for _ in range(generations):
        nine = ndimage.convolve(cells, np.ones((3, 3), np.uint8), mode="wrap")
        cells = ((nine - cells | cells) == 3).view(np.uint8)
    return cells


def by_cellpylib(cells: Cells, generations: int) -> Cells:
    cellpylib = importlib.import_module("cellpylib")
    history = cellpylib.evolve2d(cells[None], generations + 1, cellpylib.game_of_life_rule, memoize=True)
    return np.asarray(history[-1], np.uint8)


def by_lifelib(cells: Cells, generations: int) -> Cells:
    """It has only the plane, so the cells that leave the array are dropped."""
    pattern = importlib.import_module("lifelib").load_rules("b3s23").lifetree(n_layers=1).pattern()
    pattern[np.argwhere(cells)[:, ::-1].copy()] = np.ones(int(cells.sum()), np.uint64)
    places = pattern[generations].coords()
    places = places[((places >= 0) & (places < len(cells))).all(axis=1)]
    stepped = np.zeros_like(cells)
    stepped[places[:, 1], places[:, 0]] = 1
    return stepped


def by_board(cells: Cells, generations: int, edges: Literal["wrap", "grow"] = "wrap") -> Cells:
    board = teralife.Board.from_array(cells, edges=edges)
    board.step(generations)
    half = len(cells) // 2
    return board[-half:half, -half:half]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(title: str, ours: Stepper, theirs: Stepper, cells: Cells, generations: int, turns: int = 3) -> None:
    results: dict[Stepper, Cells] = {}

    def run(stepper: Stepper) -> float:
        return seconds(lambda: results.update({stepper: stepper(cells, generations)}))

    times = [(statistics.median(run(ours) for _ in range(3)), run(theirs)) for _ in range(turns)]
    assert np.array_equal(results[ours], results[theirs]), title
    own, other = map(statistics.median, zip(*times, strict=True))
    print(f"{title}: {own:.4f} s against {other:.3f} s, {other / own:,.1f}x", flush=True)


def compare_with_rust(soup: Cells) -> None:
    command = ["cargo", "bench", "--quiet", "--no-default-features", "--bench", "arrays"]
    times = []
    for _ in range(9):
        output = subprocess.run(command, cwd=Path(__file__).parent, check=True, stdout=subprocess.PIPE).stdout.split()
        times.append((seconds(partial(by_board, soup, 1000)), float(output[0])))
        assert by_board(soup, 1000).sum() == int(output[1])
    own, rust = map(statistics.median, zip(*times, strict=True))
    print(f"4096x4096, 1,000 generations: {own:.4f} s, {own / rust:.2f}x the Rust library's time (at most 1.2)")


def time_small_calls() -> None:
    torus, glider = teralife.Board.soup(64, seed=1), teralife.Board.named("glider")
    cells = torus.to_array()
    block = np.ones((2, 2), np.uint8)
    calls: dict[str, Callable[[], object]] = {
        "step()": torus.step,
        "population": lambda: torus.population,
        "to_array()": torus.to_array,
        "board[y, x]": lambda: torus[3, 4],
        "board[y, x] = 1": lambda: torus.__setitem__((3, 4), 1),
        "paste()": lambda: torus.paste(block),
        "step() on the plane": glider.step,
        "teralife.step(cells)": lambda: teralife.step(cells),
    }
    for name, call in calls.items():
        microseconds = statistics.median(timeit.repeat(call, number=1000, repeat=9)) * 1000
        print(f"{name} on a small board: {microseconds:.1f} microseconds (under 20)")


def time_batches() -> None:
    batch = np.random.default_rng(1).integers(2, size=(10_000, 64, 64), dtype=np.uint8)
    title = "10,000 boards of 64x64"
    for generations in (1, 3, 10, 100):
        compare(f"{title}, {generations} generations, NumPy (20x)", teralife.step, by_numpy, batch, generations, 7)
    compare(f"{title}, 1 generation with out=, NumPy", partial(teralife.step, out=batch.copy()), by_numpy, batch, 1, 7)
    print(f"NumPy's copy of the batch: {statistics.median(seconds(batch.copy) for _ in range(9)):.4f} s")
    for rule in ("tlife", "Star Wars", "WireWorld", "Bosco"):
        times = [seconds(partial(teralife.step, batch, 10, rule)) for _ in range(3)]
        print(f"{title}, 10 generations of {rule}: {statistics.median(times):.3f} s")


def time_interruptions() -> None:
    board = teralife.Board.soup(8192, rule="Seeds")
    calls: list[Callable[[], object]] = [
        lambda: board.step(10**9),
        lambda: board.census(settle=True),
        lambda: teralife.Board.soup(2048, rule="Seeds", edges="grow", engine="hashlife").step(10**9),
        lambda: teralife.Board.soup(2048, rule="Bosco", engine="gpu").step(10**9),
        lambda: teralife.Board.from_array(np.broadcast_to(1, (50_000, 50_000))),
        lambda: teralife.step(np.ones((100, 64, 64), bool), 10**9),
        lambda: teralife.search(10**9),
    ]
    delays = []
    for call in calls:
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        start = time.perf_counter()
        with contextlib.suppress(KeyboardInterrupt):
            call()
        delays.append(time.perf_counter() - start - 0.5)
    print(f"The longest wait after Ctrl+C: {max(delays):.3f} s (at most 0.2)")


def main() -> None:
    time_small_calls()
    time_batches()
    soup = teralife.Board.soup(4096, seed=1).to_array()
    compare_with_rust(soup)
    compare("4096x4096, 1,000 generations, NumPy (100x)", by_board, by_numpy, soup, 1000, turns=1)
    compare("4096x4096, 100 generations, SciPy (100x)", by_board, by_scipy, soup, 100, turns=1)
    if importlib.util.find_spec("cellpylib"):
        compare("256x256, 10 generations, cellpylib", by_board, by_cellpylib, soup[:256, :256], 10, turns=1)
    if importlib.util.find_spec("lifelib"):
        # Its first use compiles it.
        by_lifelib(soup[:8, :8], 1)
        on_plane = partial(by_board, edges="grow")
        compare(
            "1024x1024 on the plane, 1,000 generations, lifelib",
            on_plane,
            by_lifelib,
            soup[:1024, :1024],
            1000,
            turns=1,
        )
    time_interruptions()


if __name__ == "__main__":
    main()
