"""Starts a module of lowerscope_python, without this folder on PYTHONPATH: run.py MODULE ARGUMENTS."""

import importlib
import sys

sys.dont_write_bytecode = True
sys.exit(importlib.import_module("lowerscope_python." + sys.argv.pop(1)).main())
