"""What the checks remember while a notebook's kernel lives."""

import inspect
import operator
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any

from firstnets.checks.diagnosis import PASSED, Verdict
from firstnets.checks.names import globals_used

MOST_TRIES = 64


@dataclass
class Session:
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    """The latest visible verdict on each exercise."""
    passes: Counter[str] = field(default_factory=Counter)
    """How many of each exercise's test cells have passed since its visible check last ran."""
    versions: dict[str, list[Any]] = field(default_factory=dict)
    """For each exercise so far, the right answer and then the student's. Empty for a student."""

    def keep(self, name: str, right: Any, theirs: Any) -> None:
        """Remember the versions of an answer that later answers may be tried with."""
        self.versions[name] = [right]
        verdict = self.verdicts.get(name)  # There is none if the answer crashed Python.
        if inspect.isfunction(theirs) and verdict and verdict.code not in UNUSABLE:
            self.versions[name].append(theirs)
            if inspect.signature(theirs) != inspect.signature(right):
                self.versions[name] += [_called_like(theirs, right, way) for way in (True, False)]

    def fairly(
        self, name: str, answer: Any, verdict: Verdict, again: Callable[[], bool]
    ) -> Verdict:
        """The last word on one of an exercise's tests. `again` runs it, and says if it passes."""
        if verdict.code not in (PASSED, "not-attempted"):
            tries = 1 if verdict.code == "never-returns" else MOST_TRIES
            if self.with_other_helpers(name, answer, again, tries):
                verdict = Verdict(PASSED)
        self.passes[name] += verdict.code == PASSED
        return verdict

    def with_other_helpers(
        self, name: str, answer: Any, test: Callable[[], bool], tries: int = MOST_TRIES
    ) -> bool:
        """Whether an answer passes with some other version of the earlier answers that it uses.

        Theirs may be wrong, slow or return a list. Ours may lack a parameter that theirs has.
        """
        used = globals_used(answer, follow=True) if self.versions else {}
        now = {other: used[other] for other in self.versions if other in used and other != name}
        for mix in islice(product(*(self.versions[other] for other in now)), tries):
            if any(map(operator.is_not, mix, now.values())):
                answer.__globals__.update(zip(now, mix, strict=True))
                try:
                    if test():
                        return True
                finally:
                    answer.__globals__.update(now)
        return False


def _called_like(theirs: Any, right: Any, defer: bool) -> Any:
    """The right answer with the student's parameter names and defaults.

    A call may use something extra of theirs, or leave a parameter as None. To `defer` is to hand
    such a call to theirs. Otherwise the extra is dropped, and None is taken for 0.
    """
    signature, count = inspect.signature(theirs), len(inspect.signature(right).parameters)

    def call(*arguments: Any, **options: Any) -> Any:
        bound = signature.bind(*arguments, **options)
        extra = bound.arguments.keys() - list(signature.parameters)[:count]
        bound.apply_defaults()
        shared = list(bound.arguments.values())[:count]
        if len(shared) < count or (defer and (extra or any(value is None for value in shared))):
            return theirs(*arguments, **options)
        return right(*(0 if value is None else value for value in shared))

    return call


UNUSABLE = ("not-attempted", "never-returns")
SESSIONS: dict[str, Session] = {}


def session(unit: str) -> Session:
    return SESSIONS.setdefault(unit, Session())
