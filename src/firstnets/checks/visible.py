"""The check that students run."""

from collections.abc import Callable
from typing import Any

from firstnets.checks import recorded
from firstnets.checks.diagnosis import PASSED, judge, undefined
from firstnets.checks.display import CheckFailed, message
from firstnets.checks.session import session


def check(unit: str, name: str, answer: Callable[[], Any]) -> None:
    """Try an answer on the visible cases, and raise `CheckFailed` with a diagnosis if it is wrong.

    `answer` is `lambda: name`, so that a name with no value yet gets advice, not a NameError.
    """
    checks = recorded.find(unit)
    exercise = checks.exercise(name)

    state = session(unit)
    state.passes[name] = 0
    try:
        value = answer()
    except NameError:
        verdict = undefined(exercise)
    else:
        verdict = state.fairly(name, value, lambda: judge(checks, exercise, value))
    state.verdicts[name] = verdict
    if verdict.code != PASSED:
        raise CheckFailed(exercise, verdict)
    print(message(exercise, verdict))
