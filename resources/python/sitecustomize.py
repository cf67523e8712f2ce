"""Starts Lowerscope's hook in an interpreter that has this folder on PYTHONPATH, and then steps aside."""

import importlib
import os
import sys


def _start() -> None:
    if "LOWERSCOPE_CATCH" in os.environ:
        was, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        importlib.import_module("lowerscope_python.hook").install()
        sys.dont_write_bytecode = was

    # This file hides the user's own of the same name.
    sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    own = sys.modules.pop(__name__)
    try:
        importlib.import_module(__name__)
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, own)


_start()
