"""Popular Windows wheels with native code, pinned, for the tests and the benchmarks."""

from dataclasses import dataclass

from .software import NUMPY, SCIPY


@dataclass(frozen=True)
class Popular:
    module: str  # one whose import loads native code
    requirements: str  # the wheel, and then what it needs
    dll: str | None = None  # a pattern below site-packages for one DLL that the import needs
    is_small: bool = False


_DATES = "python-dateutil==2.9.0.post0 six==1.17.0"
_CFFI = "cffi==1.17.1 pycparser==2.22"

POPULAR = [
    Popular("numpy", NUMPY, "numpy.libs/libscipy_openblas*.dll", is_small=True),
    Popular("markupsafe", "markupsafe==3.0.2", is_small=True),
    Popular(
        "soundfile", f"soundfile==0.13.1 {_CFFI} {NUMPY}", "_soundfile_data/libsndfile*.dll", is_small=True
    ),
    Popular("shapely", f"shapely==2.1.1 {NUMPY}", "shapely.libs/geos-*.dll"),
    Popular("scipy.linalg", f"{SCIPY} {NUMPY}", "scipy.libs/libscipy_openblas*.dll"),
    Popular(
        "pandas", f"pandas==2.2.3 {NUMPY} pytz==2025.2 tzdata==2025.2 {_DATES}", "pandas.libs/msvcp140-*.dll"
    ),
    Popular("PIL.Image", "pillow==11.2.1"),
    Popular("cv2", f"opencv-python==4.11.0.86 {NUMPY}"),
    Popular(
        "PyQt5.QtCore", "PyQt5==5.15.11 PyQt5-Qt5==5.15.2 PyQt5-sip==12.17.0", "PyQt5/Qt5/bin/Qt5Core.dll"
    ),
    Popular("PySide6.QtCore", "PySide6-Essentials==6.7.3 shiboken6==6.7.3", "PySide6/Qt6Core.dll"),
    Popular("lxml.etree", "lxml==5.4.0"),
    # Newer ones of these two need parts of Windows 10 that Wine 8 lacks.
    Popular("cryptography.fernet", f"cryptography==41.0.7 {_CFFI}"),
    Popular("onnxruntime", f"onnxruntime==1.20.1 {NUMPY}"),
    Popular("llvmlite.binding", "llvmlite==0.44.0", "llvmlite/binding/llvmlite.dll"),
    Popular("torch", f"torch==2.7.0 typing-extensions==4.13.2 {NUMPY}", "torch/lib/c10.dll"),
    Popular("zmq", "pyzmq==26.4.0"),
    Popular("h5py", f"h5py==3.13.0 {NUMPY}", "h5py/hdf5.dll"),
    Popular("pyarrow", "pyarrow==20.0.0", "pyarrow/arrow.dll"),
    Popular(
        "sklearn",
        f"scikit-learn==1.6.1 joblib==1.5.0 threadpoolctl==3.6.0 {SCIPY} {NUMPY}",
        "sklearn/.libs/vcomp140.dll",
    ),
    Popular(
        "matplotlib",
        f"matplotlib==3.10.3 pillow==11.2.1 kiwisolver==1.4.8 cycler==0.12.1 packaging==25.0 "
        f"pyparsing==3.2.3 {_DATES} {NUMPY}",
    ),
    Popular("psutil", "psutil==7.0.0"),
    Popular("yaml", "PyYAML==6.0.2"),
    Popular("psycopg2", "psycopg2-binary==2.9.10"),
    Popular("grpc", "grpcio==1.71.0"),
    Popular("orjson", "orjson==3.10.18"),
    Popular("pyproj", "pyproj==3.7.1 certifi==2025.4.26", "pyproj.libs/proj_*.dll"),
    Popular("regex", "regex==2024.11.6"),
    Popular("pygame", "pygame==2.6.1", "pygame/SDL2.dll"),
    Popular("zstandard", "zstandard==0.23.0"),
    Popular("win32api", "pywin32==310", "pywin32_system32/pywintypes312.dll"),
]
