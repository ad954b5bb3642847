"""Runs the user's script as one rank."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import atexit
import builtins
import ctypes
import faulthandler
import gc
import os
import sys
from types import ModuleType

import fabriclab

from . import _clocks, _script, _sites

TO_LAB = 4  # the descriptor on which the shim writes


def import_early(names: str) -> None:
    """Import libraries that the script is going to, while all ranks can do so at once."""
    gc.disable()
    for name in names.split():
        try:
            __import__(name)
        except Exception:  # The script's own import will say so, with its line.
            pass
    # The libraries are there to stay, and collecting would search them again and again.
    gc.freeze()
    gc.enable()


def connect(path: str, script: str) -> ctypes.CDLL:
    """Load lab's MPI, which waits for the rank's first turn. mpi4py then finds it in the place of MPICH's."""
    library = fabriclab._library = ctypes.CDLL(path, ctypes.RTLD_GLOBAL)
    library.lab_untimed(True)
    # Its calls keep the interpreter's lock, which guards the shim's table of sites.
    sites = vars(library)["sites"] = _sites.Sites(script, ctypes.PyDLL(path))  # kept alive as long as the library
    library.lab_set_locator(sites.locator)
    # The shim raises this when it ends a rank, at a limit or a fault, for lab to learn the line.
    faulthandler.register(_signal.SIGURG, TO_LAB, all_threads=False)
    _clocks.connect(library)
    # The shim's own first sends the calls that have gone ahead.
    os._exit = lambda status: library._exit(status)  # type: ignore[assignment]
    os.register_at_fork(after_in_child=lambda: setattr(fabriclab, "_library", None))

    # This runs after the script's own handlers, and before mpi4py finalizes, by when Python has gone.
    @atexit.register
    def disconnect() -> None:
        library.lab_untimed(True)
        library.lab_set_locator(None)

    return library


def report(error: BaseException, library: ctypes.CDLL, script: str) -> None:
    """End the rank with a finding that has the exception's traceback."""
    import traceback

    summary = traceback.TracebackException.from_exception(error)
    place = ("", 0, "")
    for frame in summary.stack:
        if _script.is_users(frame.filename):
            place = (_script.shown(frame.filename, script), frame.lineno or 0, frame.name)
    link: traceback.TracebackException | None = summary
    while link:
        link.stack[:] = [frame for frame in link.stack if not frame.filename.startswith(_script.PLUMBING)]
        for frame in link.stack:
            frame.filename = _script.shown(frame.filename, script)
        link = link.__cause__ or link.__context__
    headline = next(line for line in summary.format_exception_only() if not line.startswith(" ")).splitlines()[0]
    text = (headline + "\n" + "".join(summary.format())).encode(errors="backslashreplace")
    site = _sites.encode(*place, "")
    locator = _sites.Locator(lambda watched: ctypes.addressof(site))
    library.lab_set_locator(locator)
    library.lab_raise(text, ctypes.c_int64(len(text)))


def run(arguments: list[str], library: ctypes.CDLL) -> None:
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module)["__builtins__"] = builtins
    if arguments[0] == "-m":
        import runpy

        sys.argv[:] = arguments[1:]
        library.lab_untimed(False)
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    else:
        code = _script.load(arguments[0])
        sys.argv[:], module.__file__ = arguments, code.co_filename
        library.lab_untimed(False)
        exec(code, vars(module))


def main(path: str, script: str, early: str, skipped: str, *rest: str) -> None:
    """The script's command line is `rest`, after so many `skipped` words that were for the interpreter."""
    arguments, rank = list(rest[int(skipped) :]), os.getpid()
    _clocks.replace_clocks()
    sys.path.append(sys.path[0])
    sys.path[0] = os.getcwd() if arguments[0] == "-m" else os.path.dirname(os.path.realpath(script))
    import_early(early)
    library = connect(path, script)
    try:
        run(arguments, library)
    except SystemExit:
        raise
    except BaseException as error:
        if os.getpid() != rank:
            raise
        library.lab_untimed(True)
        report(error, library, script)
