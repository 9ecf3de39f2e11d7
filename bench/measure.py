"""Time and peak memory of a whole process."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

Command = Sequence[str | Path]

REPEAT_SECONDS = 0.5
MOST_REPEATS = 20


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    wall_seconds: float


def once(command: Command, output: Path) -> Usage:
    """Runs the command with its standard output in `output`. A failure ends the benchmark."""
    with output.open("wb") as out, tempfile.TemporaryFile() as messages:
        start = perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=messages)
        _, status, used = os.wait4(process.pid, 0)
        wall = perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            messages.seek(0)
            raise SystemExit(f"{shlex.join(map(str, command))} ended with {process.returncode}\n"
                             + messages.read().decode(errors="replace"))
    return Usage(used.ru_utime + used.ru_stime, wall)


def repeated(command: Command, output: Path, seconds: float) -> Iterator[Usage]:
    """Runs a slow command once, and a quick one for about `seconds`."""
    start = perf_counter()
    for _ in range(MOST_REPEATS):
        yield once(command, output)
        if perf_counter() - start >= seconds:
            return


def least(command: Command, output: Path, seconds: float = REPEAT_SECONDS) -> Usage:
    """The least times of the repeated command."""
    runs = list(repeated(command, output, seconds))
    return Usage(min(run.cpu_seconds for run in runs), min(run.wall_seconds for run in runs))


def with_memory(command: Command, output: Path) -> tuple[Usage, int]:
    """Also gives the peak resident bytes.

    GNU time stands between, because a direct child's peak would start at this interpreter's size.
    """
    with tempfile.NamedTemporaryFile("r") as kibibytes:
        usage = least(["/usr/bin/time", "-f", "%M", "-o", kibibytes.name, *command], output)
        return usage, 1024 * int(kibibytes.read())
