"""The studio's page, in Chromium. Each case yields its rows."""

from collections.abc import Iterator

import programs
from measure import Bench, Command
from table import Row, verdict


def at_most(work: str, milliseconds: float, most: float) -> Row:
    return Row(work, f"{milliseconds:.0f} ms", target=f"at most {most} ms", result=verdict(milliseconds <= most))


def no_slower(work: str, milliseconds: float, base: str, base_milliseconds: float, times: float) -> Row:
    ratio = milliseconds / base_milliseconds
    against = f"{base}: {base_milliseconds:.0f} ms"
    target = f"at most {times} times"
    return Row(work, f"{milliseconds:.0f} ms", against, f"{ratio:.2f}", target, verdict(ratio <= times))


def studio(bench: Bench) -> Iterator[Row]:
    programs.call("make", "-C", programs.ROOT, "node_modules/.package-lock.json")
    script = programs.ROOT / "benches/studio.js"
    times = bench.run(Command(["env", f"BEANS_UNDER_TEST={bench.beans}", "node", script])).report
    yield at_most("studio: from a slider to the picture, 2,000 turned sprites", times["slider"], 100)
    work = "studio: a slow frame while 100,000 sprites are panned"
    yield no_slower(work, times["panningMany"], "100 sprites", times["panningFew"], 2)
    yield at_most("studio: the longest frame while a `packed` fill's slider is dragged", times["longestFrame"], 100)
    work = "studio: from letting go of that slider to the picture"
    yield no_slower(work, times["afterRelease"], "one `beans place`", times["fresh"], 1.5)


CASES = {"studio": studio}
