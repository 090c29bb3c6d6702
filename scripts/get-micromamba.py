"""Installs micromamba from conda-forge into the directory that it is given."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def main(prefix: str) -> None:
    machine = VirtualPackage.detect()
    records = await solve(["conda-forge"], ["micromamba"], virtual_packages=machine)
    await install(records, target_prefix=prefix, show_progress=False)


asyncio.run(main(sys.argv[1]))
