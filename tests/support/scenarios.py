"""One small broken machine on which every command has something to say."""

import zipfile

from .gpu_images import cuda_fatbin
from .pe import Dll, Exe
from .roots import Root

PACKAGE = """
import ctypes, os, sys
from pathlib import Path
here = os.path.dirname(os.path.abspath(__file__))
def register(*parts, first=True):
    folder = os.path.join(here, *parts)
    if os.path.isdir(folder) and hasattr(os, "add_dll_directory"):
        return os.add_dll_directory(folder)
    os.environ["PATH"] = f"{folder};" + os.environ.get("PATH", "")
if sys.platform == "win32" and sys.version_info >= (3, 8):
    for name in ["lib", "bin"]:
        register(name)
try:
    ctypes.CDLL(str(Path(__file__).parent / "lib" / "a.dll"), winmode=0)
except (OSError, ImportError) as error:
    raise ImportError("no library") from error
finally:
    sys.path.insert(0, here)
from . import m, _x as x
"""


def commands(root: Root) -> dict[str, list[str]]:
    """Fills the root, and gives command lines by name. Each option is one word."""
    wanted = Dll(imports={"gone.dll": ["f"], "old.dll": ["newer", 7]}, delay_imports=["late.dll"])
    gpu = Dll(
        imports=["cudart64_12.dll", "x86.dll"], sections={".nv_fatb": cuda_fatbin("sm_86")}, version="1.2.3.4"
    )
    manifest = '<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0"/>'
    site = "python/Lib/site-packages"
    root.c.fill(
        {
            "app/app.exe": Exe(
                imports=["a.dll", "gpu.dll", "api-ms-win-core-synch-l1-2-0.dll"], manifest=manifest
            ),
            "app/a.dll": wanted,
            "app/gpu.dll": gpu,
            "app/old.dll": Dll(),
            "app/x86.dll": Dll(machine="x86"),
            "app/lib/gone.dll": Dll(),
            "python/python.exe": Exe(imports=["python312.dll"]),
            "python/python312.dll": Dll(version="3.12.4150.1013"),
            "python/Lib/os.py": "",
            f"{site}/p/__init__.py": PACKAGE,
            f"{site}/p/m.py": "",
            f"{site}/p/_x.cp312-win_amd64.pyd": Dll(imports=["b.dll"], exports=["PyInit__x"]),
            f"{site}/p/lib/a.dll": Dll(),
            f"{site}/p.libs/b.dll": Dll(),
            f"{site}/p-1.0.dist-info/RECORD": "p/__init__.py,,\np.libs/b.dll,,\n",
            "error.log": '[WinError 126] Error loading "C:\\app\\a.dll" or one of its dependencies.\n'
            "LoadLibrary failed with error 1114\n",
        }
    )
    root.set_registry(r"HKCU\Environment", {"CUDA_PATH": r"C:\CUDA\v12.4\bin"})
    wheel = root.path / "p-1.0-cp312-cp312-win_amd64.whl"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in (root.c / site).host.rglob("*.*"):
            archive.write(file, file.relative_to((root.c / site).host))
    lines = {
        "wheel": ["check", str(wheel)],
        "check": ["check", r"C:\app\app.exe"],
        "folder": ["check", r"C:\python"],
        "tree": ["tree", r"C:\app\a.dll"],
        "info": ["info", r"C:\app\gpu.dll"],
        "which": ["which", "gone.dll", r"--host=C:\app\app.exe"],
        "import": ["import", "p", r"--python=C:\python\python.exe"],
        "explain": ["explain", str((root.c / "error.log").host)],
        "doctor": ["doctor", "pycuda"],
    }
    return {name: [*line, f"--root={root.path}"] for name, line in lines.items()}
