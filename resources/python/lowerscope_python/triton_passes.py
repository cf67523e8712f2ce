"""Catches Triton's compilations as dumps, since its wheel has nothing that could run a pipeline again."""

from __future__ import annotations

import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from .compilation import Compilation, guarded, wrap

DUMP = re.compile(rb"// -----// IR Dump Before ([^\n]*)\n.*?\n\n\n", re.DOTALL)

# The environment and stderr are the whole process's.
_one_at_a_time = threading.RLock()


@contextmanager
def environment(values: dict[str, str | None]) -> Iterator[None]:
    def apply(some: dict[str, str | None]) -> None:
        for name, value in some.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value

    before = {name: os.environ.get(name) for name in values}
    apply(values)
    try:
        yield
    finally:
        apply(before)


@contextmanager
def stderr_into(log: Path, passes_dumps_on: bool) -> Iterator[list[bytes]]:
    """Messages then stand between the dumps, even if the process dies. The list gets the dumps' headers."""
    headers: list[bytes] = []
    sys.stderr.flush()
    with log.open("ab+") as file, os.fdopen(os.dup(2), "wb") as stderr:
        start = file.tell()
        os.dup2(file.fileno(), 2)
        try:
            yield headers
        finally:
            os.dup2(stderr.fileno(), 2)
            file.seek(start)
            printed = file.read()
            headers += DUMP.findall(printed)
            stderr.write(printed if passes_dumps_on else DUMP.sub(b"", printed))


def run(original: Callable[..., Any], manager: Any, module: Any, *arguments: Any) -> Any:
    with _one_at_a_time:
        caught = None
        dumps_anyway = os.environ.get("MLIR_ENABLE_DUMP", "0") in ("1", "true", "on")
        dumps_anyway = dumps_anyway and "MLIR_DUMP_PATH" not in os.environ
        with guarded():
            if not hasattr(module, "_lowerscope_run"):
                module._lowerscope_run = Compilation(module.str_nodebug(), is_dumped=True)
            # Asked for this late, the dumps do not change the pipeline or the key in Triton's cache.
            if not dumps_anyway:
                with environment({"MLIR_ENABLE_DUMP": "1", "MLIR_DUMP_PATH": None}):
                    manager.enable_debug()
            caught = module._lowerscope_run
        if not caught:
            return original(manager, module, *arguments)

        log = caught.folder / "dumps"
        caught.stages.clear()
        with caught.running(["triton-opt"]), stderr_into(log, dumps_anyway) as headers:
            result = original(manager, module, *arguments)
        # Triton dumps only before a pass.
        if headers:
            with guarded(), log.open("ab") as file:
                file.write(b"// -----// IR Dump After %s\n%s\n\n" % (headers[-1], module.str().encode()))
        return result


def patch(module: ModuleType) -> None:
    os.environ["TRITON_ALWAYS_COMPILE"] = "1"
    os.environ["TORCHINDUCTOR_FORCE_DISABLE_CACHES"] = "1"
    wrap(module.ir.pass_manager, "run", run)
