"""Answers Lowerscope's requests to run torch IR in PyTorch. passes/execute/Framework.cpp makes them.

Each line of the pipe `requests` is a request in JSON, and is answered by a line in the pipe `replies`.
A first line says that it is ready. Where PyTorch or torch-mlir is missing, it ends before that.
"""

from __future__ import annotations

import functools
import json
import sys
import time
from pathlib import Path
from typing import Any

import torch

from . import npy
from .torch_ir import Program, UnspecifiedError, UnsupportedError


@functools.lru_cache(maxsize=4)
def program_of(file: Path, weights: Path) -> Program:
    return Program(file.read_text(encoding="utf-8"), weights)


def answer(request: dict[str, Any]) -> dict[str, Any]:
    folder = Path(request["folder"])
    try:
        program = program_of(folder / "step.mlir", Path(request["weights"]))
        program.is_wide = request["wide"]
        inputs = [npy.load(folder / f"in{number}.npy") for number in range(len(request["scalars"]))]
        arguments = [one.item() if scalar else one for one, scalar in zip(inputs, request["scalars"])]
        start = time.monotonic()
        with torch.no_grad():
            results = program.call(request["entry"], [program.widened(one) for one in arguments])
        for number, result in enumerate(results):
            dtype = torch.float64 if isinstance(result, float) else None
            npy.save(folder / f"out{number}.npy", torch.as_tensor(result, dtype=dtype))
        return {"state": "finished", "seconds": time.monotonic() - start}
    except UnsupportedError as error:
        return {"state": "unsupported", "message": str(error)}
    except UnspecifiedError as error:
        return {"state": "unspecified", "message": str(error)}
    except Exception as error:
        return {"state": "raised", "message": (str(error) or type(error).__name__).splitlines()[0]}


def main() -> int:
    folder = Path(sys.argv[1])
    with (folder / "requests").open(encoding="utf-8") as requests, (folder / "replies").open("w") as replies:
        print("ready", file=replies, flush=True)
        for line in requests:
            print(json.dumps(answer(json.loads(line))), file=replies, flush=True)
    return 0
