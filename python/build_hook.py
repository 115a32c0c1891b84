"""Puts the executable into the wheel.

`./dev dist` names a finished one in DLLWHY_EXECUTABLE, with DLLWHY_PLATFORM and DLLWHY_LICENSES. Any other
build, such as pip's from a git URL, compiles it with CMake against the system's libraries.
"""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def compile_executable(source: str, folder: str) -> Path:
    if not shutil.which("cmake"):
        raise SystemExit(
            "Building dllwhy needs CMake and the libraries in docs/installing.md; or use a wheel."
        )
    jobs = str(os.cpu_count() or 1)
    subprocess.run(["cmake", "-S", source, "-B", folder, "-DDLLWHY_WERROR=OFF"], check=True)
    subprocess.run(["cmake", "--build", folder, "--target", "dllwhy", "--parallel", jobs], check=True)
    return Path(folder, "dllwhy.exe" if os.name == "nt" else "dllwhy")


class ExecutableHook(BuildHookInterface):  # type: ignore[type-arg]
    build_folder = ""

    def initialize(self, version: str, build_data: "dict[str, Any]") -> None:
        if "DLLWHY_EXECUTABLE" in os.environ:
            executable = Path(os.environ["DLLWHY_EXECUTABLE"]).resolve()
            platform = os.environ["DLLWHY_PLATFORM"]
            build_data["extra_metadata"][os.environ["DLLWHY_LICENSES"]] = "licenses/linked"
        else:
            self.build_folder = tempfile.mkdtemp()
            executable = compile_executable(self.root, self.build_folder)
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(tag=f"py3-none-{platform}", pure_python=False)
        # One copy is the command, which must work when Python does not. The module keeps its own, since
        # nothing tells it where an installer has put the commands.
        build_data["shared_scripts"][str(executable)] = executable.name
        build_data["force_include"][str(executable)] = f"dllwhy/bin/{executable.name}"

    def finalize(self, version: str, build_data: "dict[str, Any]", artifact_path: str) -> None:
        if self.build_folder:
            shutil.rmtree(self.build_folder)
