"""How verdicts, hints and progress read, in JupyterLab and as plain text."""

import html
import re
import textwrap

from IPython.display import display

from firstnets.checks import recorded
from firstnets.checks.advice import explain
from firstnets.checks.diagnosis import PASSED, Verdict
from firstnets.checks.recorded import Exercise
from firstnets.checks.session import session

WIDTH = 88
PRINTED_LINES = 8


class CheckFailed(AssertionError):
    """Raised because nbgrader gives full marks to any test cell that does not raise.

    Its text is only `exercise/code`, from which `advice.explain` gives advice that is safe to
    put in feedback. The whole message, which quotes the student's results, is the traceback.
    """

    def __init__(self, exercise: Exercise, verdict: Verdict) -> None:
        super().__init__(f"{exercise.name}/{verdict.code}")
        self.message = message(exercise, verdict)

    def _render_traceback_(self) -> list[str]:
        return self.message.splitlines()


def message(exercise: Exercise, verdict: Verdict) -> str:
    """What was seen, what it probably means, and the case that shows it."""
    if verdict.code == PASSED:
        return f"✓ {exercise.name}: passes its check."
    lines = _wrap(f"{_mark(verdict)} {exercise.name}: {verdict.seen.rstrip('.')}.", "")
    lines += _wrap(explain(exercise, verdict.code), "  ")
    if verdict.evidence:
        width = max(len(label) for label, _ in verdict.evidence)
        lines += ["", *(f"    {label:>{width}}: {text}" for label, text in verdict.evidence)]
    if verdict.printed.strip():
        printed = verdict.printed.splitlines()
        lines += ["", "  It printed:", *(f"    {line}" for line in printed[:PRINTED_LINES])]
        lines += ["    ..."] * (len(printed) > PRINTED_LINES)
    return "\n".join(lines)


def hint(unit: str, name: str, step: int | None = None) -> None:
    """Show an exercise's hints, each folded inside the last, or print only hint number `step`."""
    hints = recorded.find(unit).exercise(name).hints
    if step is not None:
        step = min(max(step, 1), len(hints))
        print("\n".join(_wrap(f"Hint {step} of {len(hints)}: {hints[step - 1]}", "")))
        return
    folded = ""
    for number, text in reversed(list(enumerate(hints, 1))):
        words = re.sub(r"`(.+?)`", r"<code>\1</code>", html.escape(text))
        summary = f'<summary style="cursor: pointer">Hint {number} of {len(hints)}</summary>'
        folded = f"<details>{summary}<p>{words}</p>{folded}</details>"
    plain = f'For the first of {len(hints)} hints: firstnets.hint("{unit}", "{name}", 1)'
    display({"text/html": folded, "text/plain": plain}, raw=True)


def progress(unit: str) -> None:
    """Print how each exercise stood when its check last ran."""
    checks, verdicts = recorded.find(unit), session(unit).verdicts
    rows = []
    for name, exercise in checks.exercises.items():
        verdict = verdicts.get(name)
        mark = _mark(verdict) if verdict else "○"
        state = {"✓": "passes", "✗": "does not pass yet", "○": "not attempted"}[mark]
        rows.append((mark, exercise.title, state if verdict else "not checked yet"))
    passing = sum(mark == "✓" for mark, _, _ in rows)
    rows += [("–", title, "marked by hand") for title in checks.written]
    width = max(len(title) for _, title, _ in rows)
    for mark, title, state in rows:
        print(f"{mark} {title:<{width}}  {state}")
    print(f"\n{passing} of {len(checks.exercises)} checks pass.")


def _mark(verdict: Verdict) -> str:
    return {PASSED: "✓", "not-attempted": "○", "not-defined": "○"}.get(verdict.code, "✗")


def _wrap(text: str, indent: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent=indent, subsequent_indent="  ")
