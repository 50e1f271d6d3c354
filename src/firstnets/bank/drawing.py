"""A unit's kinds of question, and how a fair one is drawn from each."""

import hashlib
import inspect
import runpy
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

from firstnets import material
from firstnets.bank.numbers import tidy
from firstnets.bank.question import Mistake, Question, as_text, tolerance
from firstnets.errors import CourseError

TRIES = 2000


@dataclass(frozen=True)
class Kind:
    unit: str
    name: str
    title: str
    write: Callable[[Random], Question | None]
    """Gives None for numbers that do not suit."""

    def draw(self, rng: Random, for_quiz: bool = False) -> Question:
        """Half of all possible questions are kept for quizzes, so practice never shows one."""
        for _ in range(TRIES):
            try:
                question = self.write(rng)
                if question is None or _is_ambiguous(question := _finished(question)):
                    continue
            except Exception as error:
                raise _failure(inspect.getfile(self.write), error) from error
            digest = hashlib.sha256(f"{as_text(question)}{question.answer}".encode()).digest()
            if digest[0] % 2 == for_quiz:
                choices = rng.sample(question.choices, len(question.choices))
                return replace(question, choices=choices)
        raise CourseError(
            f"{self.name} in questions/{self.unit}.py gave no usable question in {TRIES:,} tries. "
            "Its numbers must vary, and its mistakes must differ from its answer and each other."
        )


def kinds(unit: str, folder: Path = material.QUESTIONS) -> list[Kind]:
    """Each function in the unit's file is a kind, unless its name begins with an underscore."""
    path = folder / f"{unit}.py"
    try:
        names = runpy.run_path(str(path), run_name=unit) if path.is_file() else {}
    except Exception as error:
        raise _failure(str(path), error) from error
    found = [
        Kind(unit, name, (inspect.getdoc(value) or name).splitlines()[0].rstrip("."), value)
        for name, value in names.items()
        if inspect.isfunction(value) and value.__module__ == unit and not name.startswith("_")
    ]
    if not found:
        raise CourseError(f"Unit {unit} has no questions. They would be in questions/{unit}.py.")
    return found


def _failure(file: str, error: Exception) -> CourseError:
    lines = [
        step.lineno for step in traceback.extract_tb(error.__traceback__) if step.filename == file
    ]
    where = f", line {lines[-1]}" if lines else ""
    return CourseError(f"{file}{where}: {type(error).__name__}: {error}")


def _finished(question: Question) -> Question:
    """With exact answers, tidy numbers, and the choices in a fixed order."""

    def exact(answer: Any) -> Fraction | str:
        if isinstance(question.answer, str):
            return tidy(answer)
        return Fraction(float(answer)).limit_denominator(10**8)

    mistakes = [Mistake(exact(a), tidy(name), tidy(why)) for a, name, why in question.mistakes]
    answers = [exact(question.answer), *(mistake.answer for mistake in mistakes)]
    return Question(
        tidy(question.text),
        answers[0],
        tidy(question.solution),
        mistakes,
        [[tidy(str(cell)) for cell in row] for row in question.table],
        question.chart and replace(question.chart, alt=tidy(question.chart.alt)),
        sorted(answer for answer in answers if isinstance(answer, str)),
    )


def _is_ambiguous(question: Question) -> bool:
    """Whether one reply could count as the answer and as a mistake, or as two mistakes."""
    answers = [question.answer, *(mistake.answer for mistake in question.mistakes)]
    if question.choices:
        return len(set(answers)) < len(answers)
    reaches = [(answer, tolerance(answer)) for answer in sorted(answers)]
    return any(b - a <= up + down for (a, up), (b, down) in pairwise(reaches))
