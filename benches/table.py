"""The rows of the result, and their Markdown."""

from typing import NamedTuple


class Row(NamedTuple):
    work: str
    beans: str = ""
    against: str = ""
    ratio: str = ""
    target: str = ""
    result: str = ""


HEADINGS = Row("Work", "beans", "Against", "Ratio", "Target", "Result")


def duration(timing):
    seconds = timing.seconds
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def verdict(is_met):
    return "met" if is_met else "**missed**"


def faster(work, ours, peer, theirs, times, coverages=None, least_coverage=0):
    """beans is to be so many `times` faster than a peer. `coverages` are beans' and the peer's."""
    ratio = theirs.seconds / ours.seconds
    our_note, their_note = (f" at {coverage:.1%}" for coverage in coverages) if coverages else ("", "")
    target = f"{times} times faster" + (f", {least_coverage:.0%} or more" if least_coverage else "")
    is_met = ratio >= times and (not coverages or coverages[0] >= least_coverage)
    against = f"{peer}: {duration(theirs)}{their_note}"
    return Row(work, duration(ours) + our_note, against, f"{ratio:.2f}", target, verdict(is_met))


def costs_at_most(work, timing, base, base_timing, times):
    ratio = timing.seconds / base_timing.seconds
    against = f"{base}: {duration(base_timing)}"
    return Row(work, duration(timing), against, f"{ratio:.2f}", f"at most {times} times", verdict(ratio <= times))


def fits_in(work, megabytes, most):
    result = verdict(megabytes < most)
    return Row(f"{work}: peak memory", f"{megabytes:.1f} MB", target=f"under {most} MB", result=result)


def markdown(rows):
    headings, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([headings, "|---" * len(rows[0]) + "|", *body])
