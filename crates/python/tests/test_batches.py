import numpy as np
import pytest
import teralife
from oracle import random_cells, stepped
from teralife import Board


def random_rules(count):
    bits = np.random.default_rng(count).integers(2, size=(count, 2, 9))
    return ["B{}/S{}".format(*("".join(map(str, np.flatnonzero(half))) for half in rule)) for rule in bits]


@pytest.mark.parametrize("engine", ["cpu", "gpu", "reference"])
@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("shape", [(7, 64, 64), (5, 1, 1), (3, 9, 33), (6, 17, 130), (2, 70, 2)])
def test_each_board_is_stepped_under_its_own_rule(shape, edges, engine):
    batch, rules = random_cells(*shape), random_rules(shape[0])
    before = batch.copy()
    expected = [stepped(cells, 5, rule, edges) for cells, rule in zip(batch, rules, strict=True)]
    assert np.array_equal(teralife.step(batch, 5, rules, edges, engine=engine), expected)
    assert np.array_equal(batch, before)


@pytest.mark.parametrize("engine", ["auto", "gpu"])
def test_a_batch_of_several_parts_keeps_each_board_with_its_rule(engine):
    # A row is padded to 64 cells, so these are more than are stepped at once.
    batch, rules = random_cells(64, 16, 3), random_rules(63)
    count = 140_001
    result = teralife.step(np.resize(batch, (count, 16, 3)), 3, (rules * 2223)[:count], engine=engine)
    for board in [*range(0, count, 1009), count - 1]:
        assert np.array_equal(result[board], stepped(batch[board % 64], 3, rules[board % 63])), board


@pytest.mark.parametrize(
    ("rule", "edges", "states"),
    [
        ("tlife", "wrap", 2),
        ("Star Wars", "dead", 4),
        ("WireWorld", "wrap", 4),
        ("R2,C2,S6-9,B7-8", "wrap", 2),
        ("Life", "klein", 2),
        ("B3/S23|B36/S125", "wrap", 2),
    ],
)
def test_any_rule_and_edges_give_what_a_board_gives(rule, edges, states):
    batch = random_cells(301, 40, 50, states=states)
    result = teralife.step(batch, 7, rule, edges)
    for index in (0, 1, 150, 151, 300):
        board = Board.from_array(batch[index], rule, edges, "reference")
        board.step(7)
        assert np.array_equal(result[index], board)


def test_rules_of_several_families_and_large_boards_are_taken():
    batch, rules = random_cells(3, 600, 600), ["Life", "Brian's Brain", "HighLife"]
    for engine in ("auto", "gpu"):
        result = teralife.step(batch, 4, np.array(rules), engine=engine)
        assert np.array_equal(result[2], stepped(batch[2], 4, "B36/S23")) and result[1].max() == 2


def test_the_shape_is_kept():
    for shape in [(0, 4, 5), (4, 5), (2, 3, 4, 5)]:
        cells = random_cells(*shape)
        assert teralife.step(cells, 2).shape == shape and np.array_equal(teralife.step(cells, 0), cells)
    assert (
        teralife.step(random_cells(0, 4, 5), rule=[]).shape == teralife.step(random_cells(0, 4, 5), rule="tlife").shape
    )
