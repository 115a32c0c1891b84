"""`explain` on large logs: time against size, and peak memory."""

from harness import measure, peak_megabytes, show, show_against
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
    file = temporary_folder() / "large.log"
    command = [built("linux"), "explain", file]
    for name, text in KINDS.items():
        last = logs.DPCTL.encode("utf-16-le" if "UTF-16" in name else "utf-8")
        seconds = []
        for size in (10 * MEGABYTE, 100 * MEGABYTE):
            file.write_bytes(text * (size // len(text)) + last)
            seconds.append(measure(command, status=1, runs=2).cpu_seconds)
        show(f"100 MB, {name}", f"{seconds[1]:.2f} s of CPU")
        show_against("  against 10 MB", seconds[1] / seconds[0], "times", at_most=12)
        show_against("  peak memory", peak_megabytes(command, status=1), "MB", at_most=50)


if __name__ == "__main__":
    main()
