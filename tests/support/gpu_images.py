"""GPU code as compilers lay it out, for the `sections` of a Dll. The images themselves are blank."""

import struct

_KINDS = {"compute": 1, "sm": 2, "lto": 8}
_VARIANTS = {"": 0, "a": 0x100000, "f": 0x200000}


def cuda_fatbin(*targets: str, ptx_version: tuple[int, int] = (8, 4)) -> bytes:
    """For the section ".nv_fatb". Targets are like "sm_86", "sm_90a" and "compute_75"."""
    entries = b""
    for target in targets:
        kind, _, rest = target.partition("_")
        number = rest.rstrip("af")
        flags = 0x41 | _VARIANTS[rest[len(number) :]]
        major, minor = ptx_version
        entries += struct.pack(
            "<2HIQ8x2HI8xQ16x16x", _KINDS[kind], 0x101, 64, 16, minor, major, int(number), flags
        )
    return struct.pack("<I2HQ", 0xBA55ED50, 1, 16, len(entries)) + entries
