"""An opt tool made of a package's MLIR bindings, for a package that ships none.

LOWERSCOPE_BINDINGS names the package, and then any modules that register more dialects or passes.
"""

from __future__ import annotations

import argparse
import importlib
import os
import re
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

from .bindings import JAX, registers

SWITCHES = (
    "allow-unregistered-dialect",
    "dump-pass-pipeline",
    "mlir-disable-threading",
    "mlir-print-assume-verified",
    "mlir-print-debuginfo",
    "mlir-print-ir-after-all",
    "mlir-print-ir-after-failure",
    "mlir-print-ir-before-all",
    "mlir-print-local-scope",
    "mlir-print-op-generic",
    "no-implicit-module",
    "split-input-file",
)
VALUES = {"pass-pipeline": "", "verify-each": "true", "mlir-elide-elementsattrs-if-larger": ""}
MARKER = b"// -----"


def say(text: str) -> None:
    """Unbuffered, so that it keeps its place among the dumps."""
    os.write(2, (text + "\n").encode(errors="replace"))


def report(diagnostic: Any) -> bool:
    """As an opt tool prints a diagnostic, at the first place in its location."""
    point = re.search(r'"((?:[^"\\]|\\.)*)":(\d+):(\d+)', str(diagnostic.location))
    severity = str(diagnostic.severity).rpartition(".")[2].lower()
    place = ":".join(point.groups()) if point else "<unknown>:0"
    name = "" if point or "unknown" in str(diagnostic.location) else f"{diagnostic.location}: "
    say(f"{place}: {severity}: {name}{diagnostic.message}")
    for note in diagnostic.notes:
        report(note)
    return True


class Tool:
    def __init__(self, modules: list[str], flags: argparse.Namespace) -> None:
        self.flags = flags
        self.ir = importlib.import_module(modules[0] + ".ir")
        self.managers = importlib.import_module(modules[0] + ".passmanager").PassManager
        self.is_jax = modules[0] == JAX
        members = [] if self.is_jax else [vars(importlib.import_module(name)) for name in modules]
        self.registrars = {value: name for some in members for name, value in some.items() if registers(name)}
        for function, name in self.registrars.items():
            if name.endswith("passes"):
                function()
        limit = flags.mlir_elide_elementsattrs_if_larger
        self.printing = {
            "large_elements_limit": int(limit) if limit else None,
            "enable_debug_info": flags.mlir_print_debuginfo,
            "print_generic_op_form": flags.mlir_print_op_generic,
        }

    def make_context(self) -> Any:
        if self.is_jax:
            context = importlib.import_module("jax.interpreters.mlir").make_ir_context()
        else:
            context = self.ir.Context()
            context.enable_multithreading(False)
        for function, name in self.registrars.items():
            if "dialect" in name:
                function(context)
        context.allow_unregistered_dialects |= self.flags.allow_unregistered_dialect
        context.emit_error_diagnostics = True
        context.attach_diagnostic_handler(report)
        return context

    def parse(self, text: bytes) -> Any:
        if self.flags.no_implicit_module:
            return self.ir.Operation.parse(text.decode(), source_name=self.flags.input)
        # Only a file gives its name to the locations.
        if self.flags.input == "-" or self.flags.split_input_file:
            return self.ir.Module.parse(text).operation
        return self.ir.Module.parseFile(self.flags.input).operation

    def run(self, text: bytes) -> str | None:
        """The result, or None once the reason has been printed."""
        flags = self.flags
        with self.make_context():
            try:
                operation = self.parse(text)
                if flags.pass_pipeline:
                    self.make_manager().run(operation)
            except self.ir.MLIRError:
                return None
            except Exception as error:
                say(f"error: {error}")
                return None
            return str(
                operation.get_asm(
                    use_local_scope=flags.mlir_print_local_scope,
                    assume_verified=flags.mlir_print_assume_verified,
                    **self.printing,
                )
            )

    def make_manager(self) -> Any:
        flags = self.flags
        manager = self.managers.parse(flags.pass_pipeline)
        manager.enable_verifier(flags.verify_each not in ("false", "0"))
        if flags.dump_pass_pipeline:
            say(f"Pass Manager with these passes:\n{manager}\n")
        if (
            flags.mlir_print_ir_before_all
            or flags.mlir_print_ir_after_all
            or flags.mlir_print_ir_after_failure
        ):
            manager.enable_ir_printing(
                print_before_all=flags.mlir_print_ir_before_all,
                print_after_all=flags.mlir_print_ir_after_all or flags.mlir_print_ir_after_failure,
                print_after_failure=not flags.mlir_print_ir_after_all,
                **self.printing,
            )
        return manager


def main() -> int:
    modules = os.environ.get("LOWERSCOPE_BINDINGS", "mlir").split(",")
    if sys.argv[1:] in (["--help"], ["--help-hidden"]):
        print(__doc__, "OPTIONS:", *(f"  --{name}" for name in SWITCHES), sep="\n")
        print(*(f"  --{name}=<value>" for name in VALUES), sep="\n")
        return 0
    if sys.argv[1:] == ["--version"]:
        top = modules[0].partition(".")[0]
        version = next((found.version for found in metadata.distributions(name=top)), "unknown")
        print(f"{top}'s Python bindings, version {version}")
        return 0

    parser = argparse.ArgumentParser("lowerscope-bindings-opt", allow_abbrev=False, add_help=False)
    parser.add_argument("input", nargs="?", default="-")
    parser.add_argument("-o", default="-")
    for name in SWITCHES:
        parser.add_argument("--" + name, action="store_true")
    for name, default in VALUES.items():
        parser.add_argument("--" + name, default=default)
    flags = parser.parse_args()

    tool = Tool(modules, flags)
    text = sys.stdin.buffer.read() if flags.input == "-" else Path(flags.input).read_bytes()
    results = [tool.run(chunk) for chunk in (text.split(MARKER) if flags.split_input_file else [text])]
    output = f"\n{MARKER.decode()}\n".join(result or "" for result in results) + "\n"
    if flags.o == "-":
        sys.stdout.buffer.write(output.encode())
    elif None not in results:
        Path(flags.o).write_text(output, encoding="utf-8")
    return int(None in results)
