import numpy as np
import pytest
import teralife
from teralife import Board

ZEROS = np.zeros((2, 4, 4), int)

CASES = [
    ("Board.from_array(np.zeros((3, 3)))", TypeError, "float64"),
    ("Board.from_array(None)", TypeError, "bools or integers"),
    ("Board.from_array([1, 0])", ValueError, r"shape is \(2,\)"),
    ("Board.from_array(ZEROS[0, :0])", ValueError, "at least one cell"),
    ("Board.from_array([[1, 0], [1]])", ValueError, "rectangular"),
    ("Board.from_array([[2]])", ValueError, "no state 2"),
    ("Board.from_array([[256]])", ValueError, "state 256"),
    ("Board.from_array([[-255]])", ValueError, "state -255"),
    ("Board(8, rule='B9/S23')", ValueError, "B9/S23"),
    ("Board(8, rule=110)", TypeError, "rule"),
    ("Board(8, rule='\\ud800')", ValueError, "rule"),
    ("Board(8, edges='torus')", ValueError, "wrap"),
    ("Board(8, engine='cuda')", ValueError, "hashlife"),
    ("Board(8, adapter='no such card')", RuntimeError, "no such card"),
    ("Board((8, 9), edges='sphere')", ValueError, "square"),
    ("Board((0, 8))", ValueError, "width"),
    ("Board((1, 2, 3))", ValueError, "width, height"),
    ("Board('64')", TypeError, "size"),
    ("Board(2**31)", ValueError, "limits"),
    ("Board(2**21, engine='cpu')", MemoryError, "needs"),
    ("Board(8, threads=0)", ValueError, "threads"),
    ("Board(8, colour='red')", TypeError, "colour"),
    ("Board.soup(8, density=50)", ValueError, "density"),
    ("Board.soup(8, density=float('nan'))", ValueError, "density"),
    ("Board.soup(8, seed=-1)", ValueError, "seed"),
    ("Board.soup(8, symmetry='round')", ValueError, "mirror-x"),
    ("Board.open('missing.rle')", FileNotFoundError, "missing.rle"),
    ("Board.open(3)", TypeError, "path"),
    ("Board.from_text('hello')", ValueError, "expected a pattern"),
    ("Board.named('nonesuch')", ValueError, "nonesuch"),
    ("board.step(-1)", ValueError, "generations"),
    ("board.step(2**64)", ValueError, "generations"),
    ("board.step(1.5)", TypeError, "generations"),
    ("board.step(progress='yes')", TypeError, "progress"),
    ("board.populations(2**62)", MemoryError, "populations"),
    ("board[0]", TypeError, "y, x"),
    ("board[0:8, 0:8]", IndexError, r"board\[-4:4, -4:4\]"),
    ("board[::2, :]", ValueError, "step"),
    ("board[0, 0] = 2", ValueError, "no state 2"),
    ("board[4, 0] = 0", IndexError, "leaves the board"),
    ("board[0:2, 0:2] = [1, 0, 1]", ValueError, "shape"),
    ("Board(1, edges='grow')[0:2**60, 0:2**60] = 1", MemoryError, "no memory"),
    ("board.paste([[1, 1]], x=3, replace=True)", ValueError, "outside"),
    ("board.paste([[0, 2]], replace=True)", ValueError, "no state"),
    ("board.paste([[1]], flip='z')", ValueError, "flip"),
    ("board.paste([[1]], turns=90)", ValueError, "quarter turns"),
    ("board.paste('glider')", TypeError, "not str"),
    ("Board(edges='wrap')", ValueError, "needs a size"),
    ("board.picture().save('a.jpg')", ValueError, "end in .png"),
    ("teralife.step(np.broadcast_to(False, (2**20,) * 3))", MemoryError, "no memory"),
    ("board.save('a.docx')", ValueError, "docx"),
    ("board.save('nowhere/a.rle')", FileNotFoundError, "nowhere"),
    ("board.picture().save('nowhere/a.png')", FileNotFoundError, "nowhere"),
    ("board.to_text('png')", ValueError, "format"),
    ("board.picture((0, 0, 0, 5))", ValueError, "empty"),
    ("board.picture(pixels=10**6)", ValueError, "pixels"),
    ("board.animate(10**6, every=1)", ValueError, "frames"),
    ("teralife.step([1, 0])", ValueError, "shape"),
    (r"Board(8, engine='\udc80')", ValueError, "engine"),
    ("teralife.step(ZEROS, rule=['Life'])", ValueError, "2 boards and 1 rules"),
    ("teralife.step(ZEROS, rule=['Life', 'B9'])", ValueError, "B9"),
    ("teralife.step(ZEROS, rule=None)", TypeError, "rule"),
    ("teralife.step(ZEROS + [[[0]], [[2]]])", ValueError, "board 1 has state 2"),
    ("teralife.step(ZEROS + [[[0]], [[2]]], 10**15, 'B2/S|B3/S23')", ValueError, "board 1 has state 2"),
    (
        "teralife.step(np.pad(ZEROS[:1], ((0, 1), (0, 0), (0, 0)), constant_values=2), engine='gpu')",
        ValueError,
        "board 1",
    ),
    ("teralife.step(ZEROS + [[[0]], [[3]]], rule='/2/3')", ValueError, "board 1 has state 3"),
    ("teralife.step(ZEROS, rule='Bosco', edges='klein', engine='gpu')", ValueError, "no twist"),
    ("teralife.step(ZEROS, 10**15, ['Life', 'Bosco'], 'klein')", ValueError, "no twist"),
    ("teralife.step(np.full((9, 4, 4), 2), rule=[f'B{n}/S' for n in range(9)])", ValueError, "board 0 has"),
    ("teralife.step(board)", TypeError, "to_array"),
    ("teralife.step([board, board])", TypeError, "to_array"),
    ("teralife.step(ZEROS[:, :0])", ValueError, "at least one cell"),
    ("teralife.step(ZEROS.astype(object))", TypeError, "not object"),
    ("teralife.step(ZEROS, rule='B3/S23:P4,4')", ValueError, "edges="),
    ("teralife.step(ZEROS, rule={'Life', 'Seeds'})", TypeError, "no order"),
    ("teralife.step(ZEROS, rule=b'Life')", TypeError, "not bytes"),
    ("teralife.step(ZEROS, rule=[['Life'], ['Life']])", TypeError, "each item of rule"),
    ("teralife.step(ZEROS, out=ZEROS)", TypeError, "uint8"),
    ("teralife.step(ZEROS, out=np.zeros((4, 8), np.uint8))", ValueError, "shape"),
    ("teralife.step(ZEROS, out=np.zeros((2, 4, 4), np.uint8, order='F'))", ValueError, "C order"),
    ("teralife.step(ZEROS, edges='grow')", ValueError, "cannot grow"),
    ("teralife.search(10, symmetry='C7')", ValueError, "C7"),
    ("teralife.survey(['Life', 'Lief'])", ValueError, "Lief"),
]


@pytest.mark.parametrize(("code", "built_in", "cause"), CASES, ids=[code for code, _, _ in CASES])
def test_a_wrong_call_names_its_cause_and_changes_nothing(code, built_in, cause):
    board = Board.soup(8, density=1)
    with pytest.raises(built_in, match=cause) as raised:
        exec(code, globals(), {"board": board})  # noqa: S102 (the cases are statements)
    assert isinstance(raised.value, teralife.Error)
    assert (board.generation, board.population) == (0, 64)


def test_a_picture_that_cannot_be_written_leaves_the_old_file(tmp_path):
    resource = pytest.importorskip("resource", reason="only Unix can limit the size of a file")
    path = tmp_path / "soup.png"
    path.write_bytes(b"the old picture")
    picture = Board.soup(64, seed=1).picture()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match="soup.png"):
            picture.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == b"the old picture"
