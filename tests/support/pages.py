"""Installations whose reports fill the page, for its tests and its benchmark."""

from .pe import Dll, Exe
from .roots import Place

SYSTEM = ["kernel32.dll", "ucrtbase.dll"]


def viewer(folder: Place, *, under_wine: bool = False) -> Place:
    """A program whose image codec cannot find zlib.dll, which lies in a subfolder."""
    system = (
        {"kernel32.dll": ["Sleep"], "ucrtbase.dll": ["malloc"]}
        if under_wine
        else {name: ["f"] for name in SYSTEM}
    )

    def needing(*names: str) -> dict[str, list[str]]:
        return {name: ["f"] for name in names} | system

    functions = ["png_create_read_struct", "png_read_image", "png_set_cicp"]
    folder.fill(
        {
            "viewer.exe": Exe(
                imports=needing("render.dll", "widgets.dll"), delay_imports=["print.dll"], version="4.2.0.0"
            ),
            "render.dll": Dll(
                imports={"libpng16.dll": functions} | needing("freetype.dll"),
                version="4.2.0.0",
            ),
            "widgets.dll": Dll(imports=needing("freetype.dll", "harfbuzz.dll"), version="4.2.0.0"),
            "print.dll": Dll(imports=system, version="4.2.0.0"),
            "libpng16.dll": Dll(imports=needing("zlib.dll"), exports=functions, version="1.6.47.0"),
            "freetype.dll": Dll(imports=system, version="2.13.3.0"),
            "harfbuzz.dll": Dll(imports=needing("freetype.dll"), version="10.4.0.0"),
            "codecs/zlib.dll": Dll(version="1.3.1.0"),
        }
    )
    return folder / "viewer.exe"


def large(folder: Place, count: int = 2000) -> Place:
    """A program with `count` DLLs in a tree with cross links and circles. The last lacks absent.dll."""
    for number in range(count):
        others = [*range(number * 12 + 1, min(number * 12 + 13, count)), number // 2]
        imports = [f"part{other}.dll" for other in others if other != number] + SYSTEM
        exports = ["f", *(f"part{number}_function{index}" for index in range(20))]
        (folder / f"part{number}.dll").write(
            Dll(imports=imports + ["absent.dll"] * (number == count - 1), exports=exports)
        )
    return (folder / "large.exe").write(Exe(imports=["part0.dll"]))
