"""Writes what the hook catches into the folder that Lowerscope named. core/source/Compilations.cpp reads it.

Each compilation is a folder with `run.json`, and with `input` or `dumps`. It is written before the compiler
starts, so it is whole even if the process dies.
"""

from __future__ import annotations

import functools
import json
import os
import re
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

FOLDER = Path(os.environ.get("LOWERSCOPE_CATCH", ""))

# The inputs that a model was last exported with, as .npy files.
examples: list[str] = []

# The program's own modules, and the files that it has compiled.
files: set[str] = set()


@contextmanager
def guarded() -> Iterator[None]:
    """A fault of the hook is told to Lowerscope, and never to the program."""
    try:
        yield
    except Exception as error:
        with suppress(OSError), (FOLDER / "problems").open("a", encoding="utf-8", errors="replace") as file:
            print(traceback.format_exception_only(type(error), error)[-1].splitlines()[0], file=file)


def wrap(owner: Any, name: str, around: Callable[..., Any]) -> None:
    """Replaces a function by `around`, which gets the original and then its arguments."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        try:
            return around(original, *arguments, **keywords)
        except BaseException as error:
            # The program's tracebacks stay as they are without the hook.
            trace = error.__traceback__
            while trace and trace.tb_frame.f_globals.get("__package__") == __package__:
                trace = trace.tb_next
            error.__traceback__ = trace
            raise

    setattr(owner, name, wrapper)


def is_users(file: str) -> bool:
    libraries = (os.path.dirname(os.__file__), os.path.dirname(os.path.dirname(__file__)), "<")
    return "-packages/" not in file and not file.startswith(libraries)


def note_files() -> None:
    """Lists the files that the program is made of, for Watch."""
    with guarded():
        # A lazy module imports when it is asked for an attribute that it lacks.
        modules = (module for module in list(sys.modules.values()) if issubclass(type(module), type(sys)))
        named = {object.__getattribute__(module, "__dict__").get("__file__") for module in modules}
        files.update(os.path.abspath(file) for file in named if isinstance(file, str) and is_users(file))
        (FOLDER / f"{os.getpid()}.files").write_bytes(b"\0".join(map(os.fsencode, files)))


def title_of(ir: str) -> str:
    """The IR's first symbol, with the test or else the line that has it compiled."""
    symbol = re.search(r"^[^/#\n]*?(@[\w.$-]+)", ir, re.MULTILINE)
    test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
    frames = ((frame.f_code.co_filename, line) for frame, line in traceback.walk_stack(None))
    caller = next((f"{os.path.basename(file)}:{line}" for file, line in frames if is_users(file)), "")
    return " in ".join(filter(None, [symbol[1] if symbol else "", test or caller])) or "a module"


class Compilation:
    """One input, and the commands that do to it what the program did."""

    def __init__(self, ir: str | bytes, *, is_dumped: bool = False) -> None:
        self.folder = FOLDER / f"{time.monotonic_ns():020}-{os.getpid()}"
        self.folder.mkdir()
        data = ir.encode(errors="surrogateescape") if isinstance(ir, str) else ir
        if not is_dumped:
            (self.folder / "input").write_bytes(data)
        self.title = title_of(data[: 1 << 20].decode(errors="replace"))
        self.examples = list(examples)
        self.stages: list[list[str]] = []
        self.refusal = ""
        note_files()

    def begin(self, command: list[str]) -> None:
        self.stages.append(command)
        self.save("running")

    def end(self, succeeded: bool) -> None:
        self.save("finished" if succeeded else "failed")

    def save(self, state: str) -> None:
        with guarded():
            fields = {key: getattr(self, key) for key in ("title", "examples", "stages", "refusal")}
            text = json.dumps({"state": state, "python": sys.executable, **fields}, ensure_ascii=False)
            (self.folder / "run.part").write_text(text, encoding="utf-8", errors="replace")
            (self.folder / "run.part").replace(self.folder / "run.json")

    @contextmanager
    def running(self, command: list[str]) -> Iterator[None]:
        self.begin(command)
        try:
            yield
        except Exception:
            self.end(succeeded=False)
            raise
        self.end(succeeded=True)
