"""Catches what IREE compiles within the process, through a Session, as the commands that do the same."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from .bindings import text_of
from .compilation import Compilation, guarded, wrap

# By IREE's PipelineType.
MODES: tuple[list[str], ...] = ([], ["--compile-mode=hal-executable"], ["--compile-mode=precompile"])


def patch(api: ModuleType) -> None:
    programs = Path(api.__file__ or "").parents[1] / "_mlir_libs"

    def module_of(invocation: Any) -> str:
        """Only bytecode has the locations."""
        ir = importlib.import_module("iree.compiler.ir")
        output = api.Output.open_membuffer()
        invocation.output_ir_bytecode(output)
        with ir.Context() as context:
            context.allow_unregistered_dialects = True
            return text_of(ir.Module.parse(bytes(output.map_memory())).operation)

    def catch(invocation: Any, tool: str, flags: list[str], compile_it: Callable[[], Any]) -> Any:
        caught = None
        with guarded():
            text = module_of(invocation)
            last, left = getattr(invocation, "_lowerscope_run", (None, 0))
            caught = last if last and left == hash(text) and tool == "iree-opt" else Compilation(text)
            caught.begin([str(programs / tool), *invocation.session.get_flags(non_default_only=True), *flags])
        succeeded = compile_it()
        if caught:
            caught.end(succeeded)
            if succeeded and tool == "iree-opt":
                with guarded():
                    invocation._lowerscope_run = caught, hash(module_of(invocation))
        return succeeded

    def execute(original: Callable[..., Any], invocation: Any, pipeline: int = 0) -> Any:
        return catch(invocation, "iree-compile", MODES[pipeline], lambda: original(invocation, pipeline))

    def execute_text(original: Callable[..., Any], invocation: Any, text_pipeline_spec: str) -> Any:
        flags = [f"--pass-pipeline=builtin.module({text_pipeline_spec})"]
        return catch(invocation, "iree-opt", flags, lambda: original(invocation, text_pipeline_spec))

    wrap(api.Invocation, "execute", execute)
    wrap(api.Invocation, "execute_text_pass_pipeline", execute_text)
