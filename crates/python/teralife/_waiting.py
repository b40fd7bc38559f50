"""Runs a long native call on a thread of its own, so that the caller can show its progress and notice Ctrl+C."""

import atexit
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from typing import Any, Concatenate, ParamSpec, TypeVar

from . import _native
from .errors import InvalidTypeError, InvalidValueError

Progress = bool | Callable[[float], object]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# A call of up to this many cell updates is over long before anyone could stop it, and a thread would slow it.
QUICK = 1 << 20
# The seconds between looks at a call.
_LOOK = 0.05
# The seconds that a cancelled call is waited for. One that takes longer ends by itself, and keeps its board until then.
_GRACE = 0.1
# The same as the interpreter ends. A call may never end, as when it reads a pipe that nothing writes.
_LAST_GRACE = 5

_running: dict[Future[Any], _native.Progress] = {}
# The native board whose call this thread is waiting for, while the thread is in that call's progress function.
_reporting: ContextVar[object] = ContextVar("reporting", default=None)


@atexit.register
def _stop_all() -> None:
    """A driver that is unloaded under a running thread would crash the interpreter as it ends."""
    calls = _running.copy()
    for progress in calls.values():
        progress.cancel()
    wait(calls, _LAST_GRACE)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_running.clear)


def _show(fraction: float) -> None:
    print(f"\r[{'#' * int(30 * fraction):-<30}] {fraction:4.0%}", end="", file=sys.stderr, flush=True)


def waited(
    progress: Progress | None,
    call: Callable[Concatenate[_native.Progress, Arguments], Result],
    *arguments: Arguments.args,
    **named: Arguments.kwargs,
) -> Result:
    """Makes a native call, and cancels it if anything is raised meanwhile."""
    if progress and progress is not True and not callable(progress):
        raise InvalidTypeError("progress has to be True, False or a function")
    report = _show if progress is True else progress or None
    board = getattr(call, "__self__", None)
    if isinstance(board, _native.Board) and board is _reporting.get():
        raise InvalidValueError(
            "a progress function cannot use the board that is at work; step it in parts to watch it"
        )
    watched = _native.Progress()
    outcome: Future[Result] = Future()

    def work() -> None:
        _running[outcome] = watched
        try:
            outcome.set_result(call(watched, *arguments, **named))
        except BaseException as error:  # noqa: BLE001 (the caller raises it)
            outcome.set_exception(error)
        finally:
            _running.pop(outcome, None)

    try:
        try:
            threading.Thread(target=work, name="teralife", daemon=True).start()
        except RuntimeError:
            # No thread starts while the interpreter ends, when a program may still want to save its board.
            work()
        while not wait([outcome], _LOOK).done:
            if report:
                context = copy_context()
                context.run(_reporting.set, board)
                context.run(report, watched.fraction())
        result = outcome.result()
        if report:
            report(1.0)
        return result
    except BaseException:
        watched.cancel()
        wait([outcome], _GRACE)
        raise
    finally:
        if progress is True:
            print(file=sys.stderr)
