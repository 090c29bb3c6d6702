"""The regression tests of a compiler. The site configuration loads this."""

import os
import shlex
from typing import Any

import lit.formats

config: Any = globals()["config"]

config.suffixes = [".hlsl", ".txt"]
config.test_format = lit.formats.ShTest(
    preamble_commands=[shlex.join([*config.hook, "test"])]
)
config.environment["PATH"] = os.pathsep.join([*config.tool_dirs, os.environ["PATH"]])
config.environment["HD_SAMPLE_DIR"] = os.environ.get("HD_SAMPLE_DIR", "")
config.environment["SUITE_SOURCE"] = config.test_source_root
