"""`dllwhy devices` with PoCL's real device, and with stand-in drivers that behave and misbehave."""

import json

import pytest

from support import software
from support.compute_drivers import LIBRARIES, compute_driver
from support.pe import Dll
from support.process import execute
from support.runner import LINUX_TREE, Dllwhy, built


def backends(result):
    return {backend["id"]: backend for backend in result.json["backends"]}


def devices(backend):
    return [device for platform in backend["platforms"] for device in platform["devices"]]


class Drivers:
    """A copy of dllwhy with stand-in drivers that win over the system's libraries."""

    def __init__(self, wine, windows, folder):
        self.wine, self.windows, self.folder = wine, windows, folder
        for backend in LIBRARIES:
            self.file(backend).write(compute_driver(windows))

    def file(self, backend):
        return self.folder / LIBRARIES[backend][not self.windows]

    def ask(self, *options, at="", fault="", **variables):
        variables |= {"DRIVER_FAULT_AT": at, "DRIVER_FAULT": fault}
        if not self.windows:
            return Dllwhy()("devices", *options, env={"LD_LIBRARY_PATH": self.folder.host, **variables})
        # Wine prefers its own stand-ins otherwise.
        variables["WINEDLLOVERRIDES"] = "winedbg.exe=d;opencl,nvcuda=n"
        return Dllwhy(self.wine, True, self.folder / "dllwhy.exe")("devices", *options, env=variables)


@pytest.fixture
def drivers(wine, windows, scratch):
    return Drivers(wine, windows, scratch)


def test_pocl_is_listed(tmp_path):
    result = Dllwhy()("devices", "--json", env={"POCL_CACHE_DIR": tmp_path})
    (pocl,) = (
        p for p in backends(result)["opencl"]["platforms"] if p["name"] == "Portable Computing Language"
    )
    assert result.status == 0
    assert pocl["version"].startswith("OpenCL ")
    assert pocl["devices"][0]["type"] == "cpu"
    assert pocl["devices"][0]["name"] in Dllwhy()("devices", env={"POCL_CACHE_DIR": tmp_path}).stdout


@pytest.mark.slow
def test_intels_real_windows_runtime_is_listed(fresh_wine):
    library = fresh_wine.c / "Library"
    for requirement in ("intel-opencl-rt==2025.0.3", "intel-cmplr-lib-rt==2025.0.3", "tbb==2022.0.0"):
        library.write(next(software.unpacked_wheel(requirement).glob("*.data/data/Library")))
    fresh_wine.set_registry(
        r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors", {str(library.find("**/intelocl64.dll")): 0}
    )
    dllwhy = Dllwhy(fresh_wine, True, library / "bin/dllwhy.exe")
    result = dllwhy(
        "devices", "--json", "--timeout", "200", env={"WINEDLLOVERRIDES": "winedbg.exe=d;opencl=n"}
    )
    (platform,) = backends(result)["opencl"]["platforms"]
    assert (platform["name"], platform["devices"][0]["type"]) == ("Intel(R) OpenCL", "cpu")


def test_the_real_opencl_loader_without_a_driver(tmp_path):
    opencl = backends(Dllwhy()("devices", "--json", env={"OCL_ICD_VENDORS": tmp_path}))["opencl"]
    assert (opencl["state"], opencl["hidden_by"]) == ("no-device", "OCL_ICD_VENDORS")
    assert "no vendor's OpenCL driver" in opencl["reason"]


def test_every_back_end_lists_its_devices(drivers):
    result = drivers.ask("--json")
    found = backends(result)
    assert result.status == 0
    assert {name: backend["state"] for name, backend in found.items()} == dict.fromkeys(LIBRARIES, "answered")
    assert {
        name: (backend["platforms"][0]["version"], [tuple(device.values()) for device in devices(backend)])
        for name, backend in found.items()
    } == {
        "cuda": (
            "CUDA 12.4",
            [
                ("Test card 0", "NVIDIA", "gpu", None, "sm_86"),
                ("Test card 1", "NVIDIA", "gpu", None, "sm_120"),
            ],
        ),
        "nvml": (
            "CUDA 12.4",
            [
                ("Test card 0", "NVIDIA", "gpu", "551.61", "sm_86"),
                ("Test card 1", "NVIDIA", "gpu", "551.61", "sm_120"),
            ],
        ),
        "level-zero": (
            "Level Zero 1.3",
            [(f"Test card {n}", "Intel", "gpu", "1.3.29803", None) for n in (0, 1)],
        ),
        "opencl": (
            "OpenCL 3.0",
            [("Test card 0", "Testers", "gpu", "1.5", None), ("Test card 1", "Testers", "cpu", "1.5", None)],
        ),
        "hip": (
            "HIP 6.2",
            [
                ("Test card 0", "AMD", "gpu", None, "gfx1100"),
                ("Test card 1", "AMD", "gpu", None, "gfx90a:sramecc+:xnack-"),
            ],
        ),
    }
    text = drivers.ask().stdout
    assert all(word in text for word in ("Test card 1", "sm_120", "551.61", "Level Zero 1.3", "gfx1100"))


@pytest.mark.parametrize(
    ("backend", "at", "fault", "state", "words"),
    [
        ("cuda", "cuInit", "100", "no-device", "no NVIDIA card"),
        ("cuda", "cuInit", "803", "failed", "different versions"),
        ("cuda", "cuDeviceGetName", "12345", "failed", "cuDeviceGetName gave error 12345"),
        ("nvml", "nvmlInit_v2", "9", "failed", "not running"),
        ("level-zero", "zeInit", str(0x78000001), "no-device", "no Level Zero driver"),
        ("opencl", "clGetDeviceIDs", "-1", "no-device", "no platform has a device"),
        ("opencl", "clGetDeviceIDs", "crash", "crashed", "in clGetDeviceIDs"),
        ("hip", "hipInit", "exit", "crashed", "in hipInit: it ended the process with status 7"),
    ],
)
def test_one_bad_driver_leaves_the_others_listed(drivers, backend, at, fault, state, words):
    result = drivers.ask("--json", at=at, fault=fault)
    found = backends(result)
    bad = found.pop(backend)
    assert (result.status, bad["state"]) == (0, state)
    assert words in bad["reason"]
    assert [len(devices(other)) for other in found.values()] == [2] * 4


def test_what_a_driver_said_before_it_crashed_is_kept(drivers):
    cuda = backends(drivers.ask("--json", at="cuInit", fault="crash"))["cuda"]
    assert (cuda["state"], cuda["platforms"][0]["version"]) == ("crashed", "CUDA 12.4")


def test_a_driver_that_hangs_is_ended(drivers):
    cuda = backends(drivers.ask("--json", "--timeout", "2", at="cuInit", fault="hang"))["cuda"]
    assert cuda["state"] == "timed-out"


def test_drivers_that_fail_while_loading(drivers):
    result = drivers.ask("--json", at="load", fault="crash")
    assert result.status == 1
    # Windows' loader catches the crash, and reports a failed load.
    assert {backend["state"] for backend in backends(result).values()} <= {"crashed", "failed"}


def test_a_crash_while_unloading_is_never_reached(drivers):
    assert {b["state"] for b in backends(drivers.ask("--json", at="unload", fault="crash")).values()} == {
        "answered"
    }


def test_a_rude_driver_cannot_garble_the_report(drivers):
    for backend in backends(drivers.ask("--json", DRIVER_RUDE=1)).values():
        assert len(devices(backend)) == 64
        assert all(device["name"].startswith("Test card") for device in devices(backend))
    assert "\x1b" not in drivers.ask(DRIVER_RUDE=1).stdout


def test_a_variable_that_can_hide_devices_is_named(drivers):
    assert (
        "CUDA_VISIBLE_DEVICES"
        in drivers.ask("--env", "CUDA_VISIBLE_DEVICES=-1", at="cuInit", fault="100").stdout
    )


def test_a_damaged_library_is_not_called_absent(drivers):
    drivers.file("hip").write(b"not a library" * 20)
    hip = backends(drivers.ask("--json"))["hip"]
    assert hip["state"] == "failed"
    assert "does not load" in hip["reason"]


def test_why_each_back_end_is_absent_on_windows(wine, scratch):
    scratch.fill(
        {"ze_loader.dll": Dll(imports=["gone.dll"]), "amdhip64_6.dll": Dll(), "here/nvml.dll": Dll()}
    )
    found = backends(Dllwhy(wine, True)("devices", "--json", path=[scratch], cwd=scratch / "here"))
    assert found["cuda"]["state"] == found["nvml"]["state"] == "absent"  # The working folder does not count.
    assert "nvcuda.dll" in found["cuda"]["reason"]
    assert "no NVIDIA card" in found["cuda"]["explanation"]
    assert "a DLL that it needs is missing" in found["level-zero"]["reason"]
    assert "lacks hipInit" in found["hip"]["reason"]


def test_a_machine_that_is_not_running_cannot_be_asked(root):
    result = Dllwhy(root)("devices", "--json")
    assert result.status == 3
    assert {backend["state"] for backend in backends(result).values()} == {"not-asked"}


def test_a_snapshot_gives_the_same_devices(drivers):
    saved = drivers.folder / "saved.json"
    live = drivers.ask(
        "--json", "--save", saved if drivers.windows else saved.host, at="hipInit", fault="crash"
    )
    replayed = Dllwhy()("replay", "--json", saved.host)
    assert [(b["state"], b["reason"], b["platforms"]) for b in replayed.json["backends"]] == [
        (b["state"], b["reason"], b["platforms"]) for b in live.json["backends"]
    ]


def test_static_runs_no_driver():
    result = Dllwhy()("devices", "--static")
    assert result.status == 3
    assert "--static" in result.stdout


def test_an_embedding_program_borrows_the_executable(tmp_path):
    embedder, executable = built(LINUX_TREE, "drivers/embedded_devices"), built(LINUX_TREE)
    (tmp_path / "libcuda.so.1").write_bytes(compute_driver(windows=False))

    def cuda(*arguments, path=""):
        variables = {"PATH": path, "LD_LIBRARY_PATH": str(tmp_path), "OCL_ICD_VENDORS": str(tmp_path)}
        return json.loads(execute([embedder, *arguments], env=variables).stdout)["backends"][0]

    assert "need the dllwhy executable" in cuda()["reason"]
    assert cuda(path=str(executable.parent))["state"] == cuda(executable)["state"] == "answered"
    assert "does not run this version's probes" in cuda("/bin/true")["reason"]
