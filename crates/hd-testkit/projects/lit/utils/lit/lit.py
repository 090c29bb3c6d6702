"""Runs the real lit, from Debian's llvm-22-tools."""

import importlib
import sys

sys.path.insert(0, "/usr/lib/llvm-22/utils/lit")
# Debian patches lit to accept an unexpected pass. LLVM does not.
importlib.import_module("lit.Test").XPASS.isFailure = True
importlib.import_module("lit.main").main(globals().get("builtin_parameters", {}))
