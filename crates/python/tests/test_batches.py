import itertools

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


def stepped_alone(cells, generations, rule, edges):
    board = Board.from_array(cells, rule, edges, "reference")
    board.step(generations)
    return board.to_array()


@pytest.mark.parametrize("engine", ["cpu", "gpu"])
@pytest.mark.parametrize(
    ("rule", "edges", "states", "shape"),
    [
        ("tlife", "wrap", 2, (40, 50)),
        ("B2/S34H", "dead", 2, (3, 130)),
        ("Star Wars", "dead", 4, (40, 50)),
        ("12-a/2-k3/40", "wrap", 40, (9, 33)),
        ("B3/S23|B36/S125", "wrap", 2, (40, 50)),
        ("B3/S23|B2-a/S12", "klein", 2, (12, 9)),
        ("Life", "klein", 2, (40, 51)),
        ("B0127/S58", "cross", 2, (17, 130)),
        ("B2/S34H", "sphere", 2, (21, 21)),
        ("WireWorld", "wrap", 4, (40, 50)),
        ("WireWorld", "wrap", 4, (2, 1100)),
        ("LifeHistory", "dead", 6, (15, 31)),
        ("Langtons-Ant", "wrap", 10, (1, 7)),
        ("R2,C2,S6-9,B7-8", "wrap", 2, (40, 50)),
        ("R3,C3,S5-17,B9-14", "dead", 3, (23, 19)),
        ("R5,C0,S30-70,B40-62", "wrap", 2, (4, 9)),
        ("R13,C0,S150-290,B250-280,NC", "wrap", 2, (13, 17)),
        ("B456/S3456L", "wrap", 2, (13, 17)),
    ],
)
def test_any_rule_and_edges_give_what_a_board_gives(rule, edges, states, shape, engine):
    batch = random_cells(101, *shape, states=states)
    result = teralife.step(batch, 5, rule, edges, engine=engine)
    assert (result != result[0]).any()
    for index in (*range(0, 101, 7), 99, 100):
        assert np.array_equal(result[index], stepped_alone(batch[index], 5, rule, edges)), index


@pytest.mark.parametrize("engine", ["cpu", "gpu"])
@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_rules_of_every_family_can_be_mixed(edges, engine):
    kinds = ["Life", "WireWorld", "tlife", "23/3/40", "R2,C2,S6-9,B7-8", "B2/S|B3/S23", "Brian's Brain", "W110"]
    batch, rules = random_cells(40, 21, 37), kinds * 5
    expected = [stepped_alone(cells, 5, rule, edges) for cells, rule in zip(batch, rules, strict=True)]
    assert np.array_equal(teralife.step(batch, 5, rules, edges, engine=engine), expected)


def test_more_boards_than_one_mosaic_holds_are_all_stepped():
    # With their gutters, 16,384 of these boards fill a mosaic.
    rule = "R63,C0,S5000-9000,B7000-8200"
    batch = np.resize(random_cells(7, 2, 2), (16_391, 2, 2))
    result = teralife.step(batch, 1, rule, engine="gpu")
    assert (result != result[0]).any()
    assert np.array_equal(
        result, np.resize([stepped_alone(cells, 1, rule, "wrap") for cells in batch[:7]], batch.shape)
    )


def test_the_result_can_go_into_an_array_or_over_the_batch():
    batch = random_cells(9, 20, 70)
    expected = teralife.step(batch, 3)
    out = np.full_like(batch, 7)
    assert teralife.step(batch, 3, out=out) is out and np.array_equal(out, expected)
    assert teralife.step(batch, 3, out=batch) is batch and np.array_equal(batch, expected)
    batch[-1, 0, 0] = expected[-1, 0, 0] = 2
    with pytest.raises(ValueError, match="board 8"):
        teralife.step(batch, out=batch)
    assert np.array_equal(batch, expected)


def test_rules_of_several_families_and_large_boards_are_taken():
    rules = ["Life", "Brian's Brain", "HighLife"]
    for side, engine in itertools.product((600, 1024), ("auto", "gpu")):
        batch = random_cells(3, side, side)
        result = teralife.step(batch, 4, np.array(rules), engine=engine)
        assert np.array_equal(result[2], stepped(batch[2], 4, "B36/S23")) and result[1].max() == 2


def test_the_shape_is_kept():
    for shape in [(0, 4, 5), (4, 5), (2, 3, 4, 5)]:
        cells = random_cells(*shape)
        assert teralife.step(cells, 2).shape == shape and np.array_equal(teralife.step(cells, 0), cells)
    assert (
        teralife.step(random_cells(0, 4, 5), rule=[]).shape == teralife.step(random_cells(0, 4, 5), rule="tlife").shape
    )
