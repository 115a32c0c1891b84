"""Installs from conda-forge. Usage: conda_install.py PLATFORM PREFIX PACKAGE_CACHE SPEC..."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def main(platform: str, prefix: str, package_cache: str, *specs: str) -> None:
    subdir = rattler.Subdir(platform)
    host = rattler.VirtualPackage.detect() if platform.startswith("linux") else []
    records = await rattler.solve(["conda-forge"], specs, platforms=[subdir, "noarch"], virtual_packages=host)
    await rattler.install(records, prefix, Path(package_cache), platform=subdir, show_progress=False)
    # Rattler's threads may still call into Python while it shuts down, which aborts the process.
    os._exit(0)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
