"""One GPU suite. Its site configuration, in the build tree, loads this."""

import os
import re
import shlex
import subprocess
from typing import Any

import lit.formats

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

config.name = "OffloadTest-" + config.offloadtest_suite
config.test_format = lit.formats.ShTest()
config.suffixes = [".test"]

FORWARDED: str = """HD_SAMPLE_DIR VK_DRIVER_FILES VK_ICD_FILENAMES VK_ADD_DRIVER_FILES
VK_LAYER_PATH VK_ADD_LAYER_PATH VK_INSTANCE_LAYERS VK_LOADER_DRIVERS_SELECT
VK_LOADER_DEBUG"""
for name in set(FORWARDED.split()) & set(os.environ):
    config.environment[name] = os.environ[name]
config.environment["SUITE_SOURCE"] = config.test_source_root


def substitute(pattern: str, *command: str) -> None:
    config.substitutions.append((pattern, shlex.join(command)))


clang: bool = config.offloadtest_suite.startswith("clang-")
dxc: str = f"{config.llvm_tools_dir}/clang-dxc" if clang else config.offloadtest_dxc
substitute("%dxc_target", dxc, "-spirv", "-fspv-target-env=vulkan1.3")
substitute("%offloader", f"{config.offloadtest_tools_dir}/offloader")
for tool in ("split-file", "FileCheck"):
    substitute(tool, f"{config.llvm_tools_dir}/{tool}")
config.available_features |= {"Vulkan", "Clang" if clang else "DXC"}
if os.path.exists(config.goldenimage_dir):
    substitute("%goldenimage_dir", config.goldenimage_dir)
    config.available_features.add("goldenimage")

api_query: str = f"{config.offloadtest_tools_dir}/api-query"
devices: str = subprocess.check_output(api_query).decode()
wanted: str = os.environ.get("OFFLOADTEST_GPU_NAME", "")
if not re.search(f"Description: .*{wanted}", devices, re.IGNORECASE):
    lit_config.fatal(f"No target device found! api-query reported: {devices}")
if wanted and "warp" in config.offloadtest_suite:
    lit_config.fatal(f"offloader would look for a WARP device named {wanted}")
config.available_features.add("Linux")
# The light form's device loads no driver, so it goes by the one that is chosen.
if "llvmpipe" in devices or "lvp_icd" in os.environ.get("VK_DRIVER_FILES", ""):
    config.available_features.add("Lavapipe")
