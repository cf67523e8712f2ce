"""Runs a pipeline on a file with CIRCT's bindings: lower_circuit.py FILE PASSES."""

import sys

import circt
from circt import ir, passmanager

with ir.Context() as context:
    circt.register_dialects(context)
    module = ir.Module.parseFile(sys.argv[1])
    passmanager.PassManager.parse(f"builtin.module({sys.argv[2]})").run(module.operation)
