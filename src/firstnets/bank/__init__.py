"""Small questions with fresh numbers, for practice and for quizzes.

The questions themselves are the course's content, and are in `questions/UNIT.py`.
"""

from firstnets.bank.chart import Chart
from firstnets.bank.drawing import Kind, kinds
from firstnets.bank.question import Mistake, Question

__all__ = ["Chart", "Kind", "Mistake", "Question", "kinds"]
