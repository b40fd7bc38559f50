"""Signals, threads, forks, lost devices and pretended cards. The last two need a debug build, as scripts/test makes."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from teralife import Board

ENDLESS_CALLS = [
    "board.step(10**15)",
    "board.populations(10**8)",
    "board.run_until_stable(10**15)",
    "board.census(settle=True, limit=10**15)",
    "board.animate(10**15)",
    "teralife.step(np.ones((50, 64, 64), bool), 10**15)",
    "teralife.step(np.ones((50, 64, 64), bool), 10**15, engine='gpu')",
    "teralife.step(np.ones((50, 64, 64), bool), 10**15, edges='klein', engine='gpu')",
    "teralife.step(np.stack([board.to_array()] * 5), 10**15, 'B2/S|B34/S34')",
    "teralife.search(10**12, output='haul.txt')",
    "teralife.survey('all', 64, 10**9)",
]


@pytest.mark.parametrize("call", ENDLESS_CALLS)
def test_ctrl_c_stops_a_call_at_a_whole_generation(call, run_script):
    program = f"""
        board, again = (Board.soup(256, seed=1, rule="Seeds") for _ in range(2))
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            board.step(3)
            again.step(board.generation)
            print(board.digest == again.digest)
    """
    assert run_script(program) == "True"


def test_progress_is_reported_on_the_callers_thread_and_can_stop_the_call():
    shares = []

    def watch(share):
        shares.append((share, threading.current_thread()))
        if share > 0:
            raise ZeroDivisionError

    board = Board.soup(512, seed=1, rule="Seeds")
    with pytest.raises(ZeroDivisionError):
        board.step(10**12, progress=watch)
    assert 0 < shares[-1][0] < 1 and shares[-1][1] is threading.current_thread() and 0 < board.generation < 10**12


def test_a_progress_function_that_uses_its_board_is_told_so():
    board = Board.soup(512, seed=1, rule="Seeds")
    with pytest.raises(ValueError, match="progress function"):
        board.step(10**12, progress=lambda _: board.population)


def test_a_bar_ends_full(capsys):
    Board(8).step(progress=True)
    assert capsys.readouterr().err.endswith("100%\n")


@pytest.mark.parametrize(("size", "engine"), [(32, "cpu"), (2048, "cpu"), (200, "gpu")])
def test_threads_that_share_a_board_take_turns(size, engine):
    board, again = (Board.soup(size, seed=1, engine=engine) for _ in range(2))

    def use(_):
        board.step(5)
        return board.to_array().shape, board.copy().generation % 5

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(use, range(40))) == {((size, size), 0)}
    again.step(200)
    assert board.digest == again.digest


def test_a_forked_process_steps_inherited_boards_and_new_ones(run_script):
    program = """
        import multiprocessing
        boards = [Board.soup(3000, seed=1), Board.soup(1500, seed=1, edges="grow", engine="hashlife")]
        for board in boards:
            board.step(40)

        def work(index):
            boards[index].step(40)
            new = Board.soup(3000, seed=2)
            batch = teralife.step(np.eye(64, dtype=bool)[None].repeat(999, 0), 9)
            return boards[index].digest, new.picture().png, batch.sum(), teralife.search(40, "k").total

        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(work, [0, 1]) == [work(0), work(1)])
    """
    assert run_script(program) == "True"


def test_a_forked_process_is_refused_what_it_cannot_have_and_ends_well(run_script):
    program = """
        on_gpu, busy = Board.soup(64, engine="gpu"), Board.soup(512, rule="Seeds")
        on_gpu.step()
        import pickle
        pickled = pickle.dumps(on_gpu)
        is_running = threading.Event()
        watch = lambda share: share and is_running.set()
        threading.Thread(target=lambda: busy.step(10**15, progress=watch), daemon=True).start()
        is_running.wait()
        if os.fork() == 0:
            for call in (on_gpu.step, busy.step, lambda: Board(8, engine="gpu")):
                try:
                    call()
                except teralife.Error as error:
                    print(type(error).__name__)
            print(pickle.loads(pickled).engine)
            del on_gpu, busy, call
            sys.exit()
        assert os.wait()[1] == 0
        on_gpu.step()
    """
    assert run_script(program).split() == ["ForkError", "ForkError", "DeviceError", "cpu"]


def test_the_interpreter_ends_well_under_a_running_call_and_a_board_can_still_be_saved(run_script):
    program = """
        import atexit
        atexit.register(lambda: Board.named("glider").save("last.rle"))
        board = Board.soup(1024, rule="Seeds", engine="gpu")
        threading.Thread(target=board.step, args=(10**15,), daemon=True).start()
        time.sleep(1)
    """
    run_script(program)
    assert Board.open("last.rle").population == 5


@pytest.mark.parametrize("submissions", ["4", "9,14", "30,45,60"])
def test_a_lost_device_loses_no_cell(submissions, run_script):
    program = """
        results = []
        for engine in ("gpu", "cpu"):
            board = Board.soup(300, seed=1, engine=engine)
            for turn in range(20):
                board[turn, :] = 1
                board.step(3)
                cells = teralife.step(board.to_array(), 2, engine=engine)
            results.append((board.digest, cells.tobytes()))
        print(results[0] == results[1])
    """
    assert run_script(program, TERALIFE_LOSE_DEVICE=submissions) == "True"


@pytest.mark.parametrize("submissions", ["3", "5", "7", "9", "11"])
def test_a_mosaic_outlives_its_device(submissions, run_script):
    program = """
        batch = np.random.default_rng(1).integers(2, size=(30, 20, 20))
        results = [teralife.step(batch, 600, edges="klein", engine=engine) for engine in ("gpu", "gpu", "cpu")]
        print((results == results[-1]).all())
    """
    assert run_script(program, TERALIFE_LOSE_DEVICE=submissions) == "True"


def test_a_board_whose_devices_keep_failing_goes_to_the_cpu(run_script):
    program = """
        board = Board.soup(300, seed=1, engine="gpu")
        for _ in range(100):
            board.step()
        print(board.engine)
    """
    assert run_script(program, TERALIFE_LOSE_DEVICE="20,60") == "cpu"


def test_copies_hold_no_files(run_script):
    program = """
        import resource
        resource.setrlimit(resource.RLIMIT_NOFILE, (20, 20))
        board = Board.soup(3000, engine="cpu")
        print(len({copy.population for copy in [board.copy() for _ in range(30)]}))
    """
    assert run_script(program) == "1"


def test_auto_steps_a_small_board_on_the_cpu():
    assert Board(512).engine == "cpu"


def test_auto_turns_to_a_card_only_for_a_batch_that_repays_it(run_script):
    program = """
        import json, pathlib
        tuning = lambda: next(pathlib.Path().rglob("tuning.json"), None)
        batch = np.random.default_rng(1).integers(2, size=(259, 64, 64))
        rules = ["WireWorld"] * 256 + ["Life", "Bosco", "B2/S|B3/S23"]
        expected = teralife.step(batch, 512, rules, engine="cpu")
        teralife.step(batch, 512)
        print(tuning())
        # The first such call checks the card and times it, and the second is told that it was the faster.
        print((teralife.step(batch, 512, rules) == expected).all())
        findings = {name: {**own, "gpu_rate": 1e15} for name, own in json.loads(tuning().read_text()).items()}
        tuning().write_text(json.dumps(findings))
        print((teralife.step(batch, 512, rules) == expected).all())
    """
    assert run_script(program, TERALIFE_AS_CARD="llvmpipe").split() == ["None", "True", "True"]
