import base64
import io
import pickle
import re

import numpy as np
import pandas as pd
import pytest
import teralife
from oracle import random_cells, stepped
from PIL import Image
from teralife import Board


def test_the_r_pentominos_census_makes_a_data_frame():
    census = Board.named("r-pentomino").census(settle=True)
    frame = pd.DataFrame(census.objects).set_index("name")
    assert frame["count"].to_dict() == {
        "block": 8,
        "glider": 6,
        "blinker": 4,
        "beehive": 4,
        "boat": 1,
        "loaf": 1,
        "ship": 1,
    }
    assert (census.total, census.settled, census.unsettled, census.objects[0].apgcode) == (25, True, 0, "xs4_33")
    assert "25 of 7 kinds" in str(census) and str(pickle.loads(pickle.dumps(census))) == str(census)


def test_a_census_says_where_an_object_is():
    board = Board(64)
    board[20:22, -9:-7] = 1
    x, y = board.census().objects[0].at
    assert board[y, x] == 1


def test_a_pattern_is_identified():
    found = Board.named("glider").identify()
    assert (found.kind, found.period, found.displacement, found.mod, found.population) == (
        "spaceship",
        4,
        (1, 1),
        2,
        (5, 5),
    )
    assert pd.DataFrame([found, Board.named("pulsar").identify()]).period.tolist() == [4, 3]


def test_a_search_finds_what_its_soups_hold_and_goes_on_from_its_output():
    teralife.search(20, "k_sample", "D2_+1", output="haul.txt")
    haul = teralife.search(50, symmetry="D2_+1", output="haul.txt")
    assert (haul.root, haul.soups) == ("k_sample", 50)
    assert haul.total == pd.DataFrame(haul.objects)["count"].sum() == teralife.search(50, "k_sample", "D2_+1").total
    rarest = haul.objects[-1]
    census = Board.hashsoup(rarest.soups[0], "D2_+1").census(settle=True)
    assert rarest.apgcode in [kind.apgcode for kind in census.objects]


def test_a_survey_has_a_row_for_each_rule():
    frame = pd.DataFrame(teralife.survey(["B3/S23", "B/S012345678"], size=(40, 30), generations=9, seed=5))
    soup = Board.soup((40, 30), seed=5).to_array()
    assert frame.population.tolist() == [stepped(soup, 9).sum(), soup.sum()]
    assert frame.outcome.tolist() == ["stays active", "freezes"]
    assert len({row.rule for row in teralife.survey(size=2, generations=1)}) == 2**18


def lit(image):
    pixels = np.array(image.convert("RGB"))
    return pixels.sum(axis=2) > 100


@pytest.mark.parametrize("edges", ["wrap", "grow"])
def test_a_picture_has_the_cells_in_their_places(edges):
    cells = random_cells(30, 50)
    board = Board.from_array(cells, edges=edges)
    for pixels, zoom in [(50, 1), (160, 3), (4096, 16)]:
        image = Image.open(io.BytesIO(board.picture((-25, -15, 50, 30), pixels).png))
        assert np.array_equal(lit(image)[::zoom, ::zoom], cells)
    beyond = lit(Image.open(io.BytesIO(board.picture((-30, 5, 20, 20), 20).png)))
    assert np.array_equal(beyond, np.pad(cells[20:, :15], ((0, 10), (5, 0))))


def test_a_full_board_is_as_bright_from_afar_however_small_it_is():
    pictures = [Board.soup(side, density=1).picture((-64, -64, 128, 128), 8) for side in (2, 16)]
    tiny, larger = (np.asarray(Image.open(io.BytesIO(picture.png))).max(axis=(0, 1)) for picture in pictures)
    assert np.array_equal(tiny, larger)


@pytest.mark.parametrize("board", [Board(5000), Board(1, edges="grow")], ids=["bounded", "plane"])
def test_one_cell_shows_from_any_distance(board):
    far = 2000 if board.edges == "wrap" else 2**61 - 1
    board[-far, -far] = board[far, far] = 1
    rows, columns = np.nonzero(lit(Image.open(io.BytesIO(board._repr_png_()))))
    assert len(rows) == 2 and rows[1] - rows[0] > 200 and columns[1] - columns[0] > 200


@pytest.mark.parametrize(("edges", "engine"), [("wrap", "cpu"), ("wrap", "gpu"), ("grow", "cpu")])
@pytest.mark.parametrize("power", [14, 25, 40, 60])
def test_a_small_board_is_a_dot_in_a_vast_region(edges, engine, power):
    region = (-(2**power) - 2 ** (power - 6), -(2**power) - 2 ** (power - 6), 2 ** (power + 1), 2 ** (power + 1))
    picture = Board.soup(64, edges=edges, engine=engine).picture(region, 32)
    assert np.argwhere(lit(Image.open(io.BytesIO(picture.png)))).tolist() == [[16, 16]]


def test_an_animation_keeps_a_ship_in_view_and_leaves_the_board_alone():
    glider = Board.named("glider")
    run = glider.animate(40, every=4, pixels=15)
    film = Image.open(io.BytesIO(base64.b64decode(re.search(r"base64,([^\"]*)", run._repr_html_())[1])))
    assert (film.n_frames, film.size, glider.generation) == (11, (15, 15), 0)
    for frame in range(11):
        film.seek(frame)
        assert np.array_equal(lit(film)[1 + frame : 4 + frame, 1 + frame : 4 + frame], glider) and lit(film).sum() == 5


def test_a_table_draws_its_objects_and_a_gun_is_listed_without():
    table = Board.named("r-pentomino").census(settle=True)._repr_html_()
    assert table.count("<img") == 7 and "<td>beehive</td>" in table
    assert "yl" in Board.named("gosper").census(settle=True)._repr_html_()
    assert "more kinds" in teralife.search(10_000, "k_sample")._repr_html_()
    assert "generation 0: 0" in Board(8).census()._repr_html_()


def test_pictures_need_no_adapter(run_script):
    program = """
        board = Board.soup(1000, seed=1)
        assert board._repr_png_() and board.animate(3).gif and "<img" in board.census(settle=True)._repr_html_()
        try:
            Board(8, engine="gpu")
        except teralife.DeviceError as error:
            print(error)
    """
    assert "no graphics adapter" in run_script(program, WGPU_BACKEND="noop")
