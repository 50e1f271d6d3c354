"""Small pieces of the messages and pages."""

from collections.abc import Iterable

ASLEEP = "If the sliders are missing or do nothing, choose Run ▸ Run All Cells in JupyterLab."


def points(value: float) -> str:
    return f"{round(value, 2):,g}"


def count(n: float, noun: str) -> str:
    return f"{points(n)} {noun}{'' if n == 1 else 's'}"


def duration(seconds: float) -> str:
    """In its two largest units: `2 days 3 hours`."""
    hours, minutes = divmod(int(seconds // 60), 60)
    parts = [(hours // 24, "day"), (hours % 24, "hour"), (minutes, "minute")]
    return " ".join([count(*part) for part in parts if part[0]][:2]) or "less than a minute"


def listing(items: Iterable[object], most: int = 8) -> str:
    words = [str(item) for item in items]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def lines(numbers: list[int]) -> str:
    return f"line{'' if len(numbers) == 1 else 's'} {listing(numbers, 5)}"


def quoted(text: str) -> str:
    """Text from a file, short and on one line."""
    return repr(text if len(text) <= 50 else text[:47] + "...")


def section(title: str, items: Iterable[str]) -> list[str]:
    """A titled list for a terminal. Students choose names, which could hold its control codes."""
    shown = ["  " + "".join(c if c.isprintable() else "?" for c in item) for item in items]
    return [title, *shown] if shown else []
