"""Catches the compilers that the program starts as processes, as IREE's Python API does."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from types import ModuleType
from typing import Any

from . import compilation
from .compilation import Compilation, guarded, wrap

TOOLS = os.environ.get("LOWERSCOPE_TOOLS", "").split()


def tool_command(arguments: Any, keywords: dict[str, Any]) -> list[str] | None:
    """The command with its program's whole path, if that is an MLIR tool."""
    if keywords.get("shell") or not isinstance(arguments, (list, tuple)) or not arguments:
        return None
    words = [os.fsdecode(word) for word in arguments]
    if not any(fnmatchcase(os.path.basename(words[0]), pattern) for pattern in TOOLS):
        return None
    named = os.path.join(keywords.get("cwd") or "", words[0]) if "/" in words[0] else words[0]
    program = shutil.which(named, path=(keywords.get("env") or os.environ).get("PATH"))
    return [os.path.abspath(program), *words[1:]] if program else None


def take_input(command: list[str], keywords: dict[str, Any]) -> bytes | None:
    """Puts `-` for the input file in the command, and reads that now, before the program deletes it."""
    folder = Path(keywords.get("cwd") or "")
    files = [
        at
        for at in range(1, len(command))
        if command[at][:1] not in "-@" and command[at - 1] != "-o" and os.path.isfile(folder / command[at])
    ]
    if files:
        place = max(files, key=lambda at: command[at].endswith((".mlir", ".mlirbc")))
        file, command[place] = folder / command[place], "-"
        compilation.files.add(str(file.absolute()))
        return file.read_bytes()
    stream = keywords.get("stdin")
    redirected = f"/proc/self/fd/{stream.fileno()}" if hasattr(stream, "fileno") and stream else ""
    return Path(redirected).read_bytes() if os.path.isfile(redirected) else None


def begin(child: Any, ir: str | bytes) -> None:
    child._lowerscope_run = Compilation(ir)
    child._lowerscope_run.begin(child._lowerscope_command)


def start(original: Callable[..., Any], child: Any, args: Any, *more: Any, **keywords: Any) -> None:
    with guarded():
        if command := tool_command(args, keywords):
            given = os.environ if keywords.get("env") is None else keywords["env"]
            # A wheel's launcher is a Python program too, and would be caught again.
            keywords["env"] = {name: value for name, value in given.items() if name != "LOWERSCOPE_CATCH"}
            child._lowerscope_command = command
            if ir := take_input(command, keywords):
                begin(child, ir)
    original(child, args, *more, **keywords)


def communicate(
    original: Callable[..., Any], child: Any, input: Any = None, *more: Any, **keywords: Any
) -> Any:
    with guarded():
        if input and hasattr(child, "_lowerscope_command") and not hasattr(child, "_lowerscope_run"):
            begin(child, input if isinstance(input, str) else bytes(input))
    return original(child, input, *more, **keywords)


def note_status(original: Callable[..., Any], child: Any, *arguments: Any, **keywords: Any) -> Any:
    status = original(child, *arguments, **keywords)
    if status is not None and hasattr(child, "_lowerscope_run"):
        child._lowerscope_run.save("finished" if status == 0 else "failed" if status > 0 else "running")
    return status


def patch(module: ModuleType) -> None:
    wrap(module.Popen, "__init__", start)
    wrap(module.Popen, "communicate", communicate)
    wrap(module.Popen, "wait", note_status)
    wrap(module.Popen, "poll", note_status)
