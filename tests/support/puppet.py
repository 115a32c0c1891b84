"""A Windows program that does what its arguments say: see tests/fixtures/puppet.c."""

from .cache import REPO
from .compilers import Imports, mingw


def puppet(imports: Imports | None = None) -> bytes:
    """The program, which cannot start without `imports`."""
    kept = [f"-Wl,-u,__imp_{symbol}" for symbols in (imports or {}).values() for symbol in symbols]
    return mingw(REPO / "tests/fixtures/puppet.c", imports=imports, flags=["-municode", *kept])
