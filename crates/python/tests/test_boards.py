import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
import teralife
from oracle import random_cells, stepped
from teralife import Board

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])


@pytest.mark.parametrize("engine", ["auto", "cpu", "gpu", "reference"])
@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_an_array_steps_as_numpy_steps_it(engine, edges):
    cells = random_cells(37, 131)
    board = Board.from_array(cells, "B36/S23", edges, engine)
    board.step(25)
    expected = stepped(cells, 25, "B36/S23", edges)
    assert board.to_array().dtype == np.uint8 and np.array_equal(board, expected)
    assert (board.generation, board.population, board.bounds) == (25, expected.sum(), (-65, -18, 131, 37))
    assert (board.rule, board.edges, board.states, board.seed) == ("B36/S23", edges, 2, None)


@pytest.mark.parametrize("dtype", [bool, "i1", "u1", "i2", ">u2", "i4", "u4", ">i8", "u8"])
def test_any_integers_in_any_order_or_stride_are_taken(dtype):
    cells = random_cells(20, 30).astype(dtype)
    cells.flags.writeable = False
    for view in (cells, cells.T, cells[::-1, ::3], np.asfortranarray(cells), np.broadcast_to(cells[0], (4, 30))):
        assert np.array_equal(Board.from_array(view).to_array(), view)
        assert np.array_equal(teralife.step(view), stepped(view, 1))


def test_a_large_array_is_converted_whole():
    for cells in (random_cells(1700, 1500).T, random_cells(2, 3_000_001).astype(int)):
        board = Board.from_array(cells, engine="cpu")
        assert np.array_equal(board, cells) and board.shape == cells.shape


def test_a_bool_is_alive_whatever_its_byte():
    assert Board.from_array(np.array([[0, 2, 255]], np.uint8).view(bool)).to_array().tolist() == [[0, 1, 1]]


def test_a_seed_gives_its_soup_again_and_no_seed_a_fresh_one():
    first, second = Board.soup((100, 60)), Board.soup((100, 60))
    assert first.digest != second.digest and first.to_array().shape == (60, 100)
    assert Board.soup((100, 60), seed=first.seed).digest == first.digest
    assert Board.soup(np.int64(8), density=1).population == 64
    mirrored = Board.soup(16, symmetry="mirror-x").to_array()
    assert np.array_equal(mirrored, mirrored[:, ::-1])


def test_a_suffix_of_the_rule_gives_the_edges():
    assert Board.soup(32, rule="B3/S23:P32,32").edges == "dead"


def test_every_way_to_name_a_glider_gives_the_same_cells():
    Path("glider.rle").write_text("x = 3, y = 3\nbo$2bo$3o!")
    boards = [Board.open(Path("glider.rle")), Board.from_text(".O.\n..O\nOOO"), Board.named("glider")]
    for board in [*boards, Board.from_array(GLIDER, edges="grow"), Board.from_text(b"bo$2bo$3o!")]:
        assert board.edges == "grow" and np.array_equal(board, GLIDER)
    assert Board.from_text("xq4_153").identify().name == Board.named("xq4_153").identify().name == "glider"


def test_the_plane_goes_as_far_as_in_golly():
    gun = Board.named("gosper glider gun")
    gun.step(30 << 55)
    assert gun.population == 36 + (5 << 55)
    with pytest.raises(MemoryError):
        gun.to_array()
    with pytest.raises(MemoryError):
        gun.live_cells()
    gun[:, :] = 0
    assert (gun.bounding_box, gun.to_array().shape, gun.live_cells().shape) == (None, (0, 0), (0, 3))


def test_a_run_that_meets_its_limit_stops_whole_and_goes_on_with_more_room():
    board = Board.named("acorn", max_size=50)
    with pytest.raises(teralife.OutOfRoomError, match="50x50"):
        board.step(1000)
    board.max_size = 5000
    board.step(5206 - board.generation)
    assert (board.population, board.max_size) == (633, (5000, 5000))


def test_slices_are_in_gollys_coordinates():
    cells = random_cells(9, 12, states=3)
    board = Board.from_array(cells, "Brian's Brain")
    assert np.array_equal(board[:, :], cells) and np.array_equal(board[-4:0, 2:], cells[:4, 8:])
    assert board[-4, -6] == cells[0, 0] and np.array_equal(board[:, 0], cells[:, 6])
    assert board[2:2, :].shape == (0, 12)
    board[0, :] = cells[4] = 2
    board[:-2, 3] = cells[:2, 9] = [1, 2]
    board[1:, -6:-4] = cells[5:, :2] = 0
    board[3:3, :] = 1
    assert np.array_equal(board, cells)
    rows, columns = np.nonzero(cells)
    assert board.live_cells().tolist() == np.c_[columns - 6, rows - 4, cells[rows, columns]].tolist()


def test_cells_of_the_plane_can_be_any_distance_apart():
    board = Board()
    board[2**60, -5] = board[-7, 2**50] = 1
    assert board.live_cells().tolist() == [[2**50, -7, 1], [-5, 2**60, 1]]
    turned = Board()
    turned.paste(board, turns=1)
    assert turned.live_cells().tolist() == [[0, 0, 1], [2**60 + 7, 2**50 + 5, 1]]


@pytest.mark.parametrize("flip", [None, "x", "y"])
@pytest.mark.parametrize("turns", [0, 1, 2, -1])
def test_a_paste_is_flipped_and_then_turned_clockwise(turns, flip):
    pattern = random_cells(5, 70)
    expected = np.rot90({None: pattern, "x": pattern[:, ::-1], "y": pattern[::-1]}[flip], -turns)
    height, width = expected.shape
    for source in (pattern, Board.from_array(pattern)):
        board = Board(200)
        board.paste(source, -9, 4, turns=turns, flip=flip)
        assert np.array_equal(board[4 : 4 + height, -9 : width - 9], expected) and board.population == pattern.sum()


def test_a_paste_keeps_what_is_under_its_dead_cells_unless_it_replaces_them():
    board = Board.soup(6, density=1)
    board.paste(board, -3, -3, replace=True)
    board.paste(GLIDER)
    assert board.population == 36
    board.paste(GLIDER, replace=True)
    assert board.population == 32


def test_populations_are_those_of_single_steps():
    cells = random_cells(40, 40)
    board = Board.from_array(cells)
    assert board.populations(10, every=4).tolist() == [stepped(cells, count).sum() for count in (0, 4, 8, 10)]
    assert board.generation == 10 and board.populations(0).tolist() == [board.population]


def test_a_run_until_stable_says_how_it_has_ended():
    assert Board.named("diehard").run_until_stable() == teralife.Stable(since=130, period=1, died=True)
    assert Board.named("glider").run_until_stable(500) is None


BOARDS = {
    "torus": lambda: Board.soup((70, 33), seed=1),
    "on the GPU": lambda: Board.soup((70, 33), seed=1, edges="klein", engine="gpu"),
    "plane": lambda: Board.named("acorn", max_size=999),
    "empty plane": lambda: Board(5, edges="grow"),
    "tube": lambda: Board.named("acorn", "B3/S23:T0,20"),
    "B0": lambda: Board.soup(30, seed=1, rule="B017/S01", edges="dead"),
    "B0 on the plane": lambda: Board.soup(30, seed=1, rule="B017/S01", edges="grow"),
    "alternating": lambda: Board.soup(30, seed=1, rule="B3/S23|B36/S125"),
    "own table": lambda: Board.from_text(
        "x = 1, y = 1, rule = Drift\nA!\n@RULE Drift\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
        "0,1,0,0,0,1\n1,0,0,0,0,2\n"
    ),
}


@pytest.mark.parametrize("duplicate", [Board.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize("make", BOARDS.values(), ids=BOARDS)
def test_a_copy_has_the_same_future_and_is_its_own(make, duplicate):
    board = make()
    board.step(7)
    other = duplicate(board)
    other.step(20)
    assert board.generation == 7
    board.step(20)
    for name in ("digest", "generation", "rule", "edges", "bounds", "max_size", "seed"):
        assert getattr(other, name) == getattr(board, name), name


def test_a_pickle_of_the_first_version_opens():
    board = pickle.loads((Path(__file__).parents[3] / "tests/stored/board-v1.pickle").read_bytes())
    board.step(5106)
    assert (board.generation, board.population) == (5206, 633)


@pytest.mark.parametrize("name", ["a.rle", "a.mc.gz", "a.tlife"])
def test_a_saved_board_opens_as_it_was(name):
    board = Board.soup((50, 20), seed=3, rule="Star Wars")
    board.step(9)
    board.save(name)
    for opened in (Board.open(name), Board.from_text(board.to_text()), Board.from_text(board.to_text("mc"))):
        assert (opened.digest, opened.generation, opened.edges) == (board.digest, 9, "wrap")


def test_a_save_warns_of_what_it_drops():
    board = Board.named("glider", rule="HighLife")
    with pytest.warns(UserWarning, match="the rule, B36/S23"):
        board.save("a.cells")
    assert Board.open("a.cells").population == 5

    board.step(4)
    board.save("a.rle")
    with pytest.warns(UserWarning) as losses:
        Board.open("a.rle", rule="Life").save("b.cells")
    assert [str(loss.message) for loss in losses] == [
        "the cells format does not keep the generation (rle and tlife do)",
        "the cells format does not keep the pattern's position (rle and tlife do)",
    ]


def test_a_change_of_rule_kills_no_cell_unless_forced():
    board = Board.from_array([[1, 2]], "Brian's Brain")
    with pytest.raises(ValueError, match="force=True"):
        board.rule = "Life"
    board.set_rule("Life", force=True)
    assert board.to_array().tolist() == [[1, 0]]


def test_cropping_is_a_warning_and_else_an_error():
    with pytest.raises(teralife.PatternError):
        Board.named("gosper", size=10)
    with pytest.warns(UserWarning, match="cropped"):
        Board.named("gosper", size=10, crop=True)
