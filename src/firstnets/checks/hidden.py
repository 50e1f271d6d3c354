"""What the hidden regions of a master call."""

import builtins
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np

import firstnets
from firstnets import datasets
from firstnets.checks import recorded
from firstnets.checks.diagnosis import PASSED, Verdict, undefined
from firstnets.checks.display import CheckFailed
from firstnets.checks.session import session
from firstnets.checks.trial import Fault, attempt, watch
from firstnets.checks.values import Parts, Tolerance, brief, layout_of, split
from firstnets.checks.variations import generalizes, recites


def hidden_test(unit: str, name: str, answer: Callable[[], Any]) -> Callable[[Any], None]:
    """Decorate a test to run it at once on the student's answer, which is its one argument.

    The test sees `np`, `datasets`, `firstnets` and Python's own names, and none of the notebook's,
    which the student may have reused. As in a visible check, the answer is timed, its warnings are
    dropped, and it fails if it changes an argument.
    """
    exercise = recorded.find(unit).exercise(name)

    state = session(unit)
    # An answer that has hung once is not waited for at such length again.
    hung = name in state.verdicts and state.verdicts[name].code == "never-returns"
    seconds = exercise.seconds * (0.2 if hung else 2)

    def run(test: FunctionType) -> None:
        try:
            value = answer()
        except NameError:
            raise CheckFailed(exercise, undefined(exercise)) from None
        names = {"np": np, "datasets": datasets, "firstnets": firstnets}
        # NumPy imports some of itself on first use, through its caller's `__builtins__`.
        apart = FunctionType(test.__code__, {**names, "__builtins__": builtins})

        def work() -> Parts:
            try:
                apart(watch(exercise, value))
            except AssertionError as error:
                raise Fault("hidden", str(error) or "an assertion failed") from error
            return {}

        def decide() -> Verdict:
            fault = attempt(work, seconds).fault
            if fault is None:
                return Verdict(PASSED)
            plain = fault.code in ("not-attempted", "never-returns", "changed-argument")
            return Verdict(fault.code if plain else "hidden", fault.seen)

        verdict = state.fairly(name, value, decide(), lambda: decide().code == PASSED)
        if verdict.code != PASSED:
            raise CheckFailed(exercise, verdict)

    return run


def same(
    got: Any, expected: Any, rtol: float = Tolerance.rtol, atol: float = Tolerance.atol
) -> None:
    """Assert equal shapes and close values, whether list or array, bool, int or float."""
    layout, tolerance = layout_of(expected), Tolerance(rtol, atol)
    theirs = split(got, layout)
    for label, right in split(expected, layout).items():
        if not tolerance.close(theirs[label], right):
            raise AssertionError(f"{label} is {brief(theirs[label])}, not {brief(right)}")


def stand_in(unit: str) -> Callable[[Any], Any]:
    """Decorate a right answer, to take the student's place if theirs failed any of its tests.

    That way one mistake costs once. An answer that passed is kept, since later answers may rely
    on something extra in it. One that passed only its visible check is compared with the right one,
    and `CheckFailed` is raised if it knows nothing but those cases.
    """

    def choose(right: FunctionType) -> Any:
        name, state = right.__name__, session(unit)
        exercise, theirs = recorded.find(unit).exercise(name), right.__globals__.get(name, right)
        state.keep(name, right, theirs)

        def honest() -> bool:
            # With no hidden test this may be a right answer, which only plain evidence may fail.
            works = exercise.tests == 1 or generalizes(exercise, theirs, right)
            return works and not recites(exercise, theirs, right)

        only_visible = state.passes[name] == 1 and state.verdicts.get(name) == Verdict(PASSED)
        if only_visible and not (honest() or state.with_other_helpers(name, theirs, honest)):
            right.__globals__[name] = right
            raise CheckFailed(exercise, Verdict("visible-only", "it knows only the cases"))
        return theirs if state.passes[name] >= exercise.tests else right

    return choose
