"""Runs the real lit, that of LLVM 22."""

import importlib
import sys

sys.path.insert(0, "@LLVM_PREFIX@/utils/lit")
# Debian patches lit to accept an unexpected pass. LLVM does not.
importlib.import_module("lit.Test").XPASS.isFailure = True
# On Windows each of its workers loads this again.
if __name__ != "__mp_main__":
    importlib.import_module("lit.main").main(globals().get("builtin_parameters", {}))
