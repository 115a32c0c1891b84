"""`explain` on large logs: time against size, and peak memory."""

from harness import measure_in_turns, peak_megabytes, show, show_against
from support import logs
from support.cache import temporary_folder
from support.runner import built

MEGABYTE = 1_000_000
KINDS = {
    "build output": logs.SUCCESS.encode(),
    "the same on one line": logs.SUCCESS.replace("\n", " ").encode(),
    "the same in UTF-16": logs.SUCCESS.encode("utf-16-le"),
    "nothing but failures": "\n".join(message.text for message in logs.MESSAGES.values()).encode(),
    "messages that never end": b"Error loading Could not find module Library a.py ",
}


def main() -> None:
    files = {size: temporary_folder() / "large.log" for size in (10 * MEGABYTE, 100 * MEGABYTE)}
    commands = [[built("linux"), "explain", file] for file in files.values()]
    for name, text in KINDS.items():
        last = logs.DPCTL.encode("utf-16-le" if "UTF-16" in name else "utf-8")
        for size, file in files.items():
            file.write_bytes(text * (size // len(text)) + last)
        small, large = measure_in_turns(*commands, turns=7, runs=1, status=1)
        show(f"100 MB, {name}", f"{large.cpu_seconds:.2f} s of CPU")
        show_against("  against 10 MB", large.cpu_seconds / small.cpu_seconds, "times", at_most=12)
        show_against("  peak memory", peak_megabytes(commands[1], status=1), "MB", at_most=50)


if __name__ == "__main__":
    main()
