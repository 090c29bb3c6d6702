"""The unit tests of a compiler."""

from typing import Any

import lit.formats

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

if config.test_exec_root is None:
    site: str = lit_config.params.get("clang_unit_site_config", "")
    if not site:
        lit_config.fatal("No site specific configuration available!")
    lit_config.load_config(config, site)

config.suffixes = []
config.test_format = lit.formats.GoogleTest(".", "Tests")
