"""Make one small change to a right answer, and it must lose points.

A mutant that survives is either a hole in the tests, or harmless: the same as the answer on every
input that the task allows. The key lists those under `[name.harmless]`, each with the reason.
"""

import ast
import copy
import random

import pytest
from nbgrader.utils import is_grade, is_solution

from firstnets.authoring import keys
from firstnets.checks.display import CheckFailed
from firstnets.checks.session import SESSIONS
from firstnets.checks.variations import generalizes

pytestmark = pytest.mark.mutation

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
}
COMPARISONS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
VECTORS = {"w", "x", "y"}  # Transposing one does nothing.
PAIRS = ["sum mean", "min max", "argmin argmax", "minimum maximum", "zeros ones", "all any"]
PAIRS += ["zeros_like ones_like", "std var"]
OPPOSITES = {a: b for pair in PAIRS for a, b in (pair.split(), pair.split()[::-1])}


def changed(node, **fields):
    node = copy.deepcopy(node)
    for field, value in fields.items():
        setattr(node, field, value)
    return node


def replacements(node):
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (changed(node, op=other()) for other in OPERATORS.get(type(node.op), []))
    match node:
        case ast.BinOp():
            yield from (node.left, node.right)
            tables = [
                side
                for side in ("left", "right")
                if isinstance(node.op, ast.MatMult)
                and ast.unparse(getattr(node, side)) not in VECTORS
            ]
            if tables or isinstance(node.op, ast.Sub | ast.Div):
                yield changed(node, left=node.right, right=node.left)
            for side in tables:
                yield changed(node, **{side: ast.Attribute(getattr(node, side), "T", ast.Load())})
        case ast.Compare(ops=[op]):
            yield from (changed(node, ops=[other()]) for other in COMPARISONS.get(type(op), []))
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value=float(value)):
            yield from (ast.Constant(2 * value or 1.0), ast.Constant(-value or -1.0))
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield changed(node, attr=OPPOSITES[name])
        case ast.Name(id="min" | "max" | "all" | "any"):
            yield changed(node, id=OPPOSITES[node.id])
        case ast.Call(keywords=[_, *_]):
            for dropped in node.keywords:
                yield changed(node, keywords=[k for k in node.keywords if k is not dropped])
        case ast.Break() | ast.Continue() | ast.AugAssign() | ast.Expr(value=ast.Call()):
            yield ast.Pass()


def mutants(source):
    """Each mutant's source, by its changed line."""
    tree = ast.parse(source)
    original = ast.unparse(tree).splitlines()
    found = {}
    for index, node in enumerate(ast.walk(tree)):
        for new in replacements(node):
            mutant = copy.deepcopy(tree)
            old = list(ast.walk(mutant))[index]

            class Swap(ast.NodeTransformer):
                def visit(self, node, old=old, new=new):
                    return new if node is old else self.generic_visit(node)

            text = ast.unparse(Swap().visit(mutant))
            lines = (
                f"{a.strip()}" if a.strip() != "pass" else f"without {b.strip()}"
                for a, b in zip(text.splitlines(), original, strict=True)
                if a != b
            )
            if line := next(lines, None):
                found[text] = line
    return found


def survives(source, tests, names):
    try:
        exec(source, names)
    except Exception:
        return False
    try:
        for test in tests:
            exec(test, names)
    except CheckFailed:
        return False
    return True


def test_every_mutant_that_matters_loses_points(real_course, master, unit, monkeypatch, capsys):
    monkeypatch.chdir(real_course.master(unit).parent)
    monkeypatch.setenv("MPLBACKEND", "agg")
    SESSIONS.clear()
    key = keys.read(real_course, unit)
    names, total, survivors, near_misses = {}, 0, set(), 0
    exercises = real_course.exercises(unit)
    for cell in master.cells:
        is_test = is_grade(cell) and not is_solution(cell)
        if cell.cell_type != "code" or is_test or "demo" in cell.metadata.get("tags", []):
            continue
        exec(cell.source, names)
        if callable(names.get(cell.id)) and cell.id in key:
            ours = (f"{cell.id}-check", f"{cell.id}-hidden")
            tests = [other.source for other in master.cells if other.id.startswith(ours)]
            assert survives(cell.source, tests, dict(names))
            trials = list(mutants(cell.source).items())
            random.Random(0).shuffle(trials)  # So that no verdict leans on the one before.
            total += len(trials)
            for text, line in trials:
                if survives(text, tests, dict(names)):
                    survivors.add((cell.id, line))
                elif survives(text, tests[:1], near := dict(names)):  # It keeps its visible points.
                    near_misses += 1
                    assert generalizes(exercises[cell.id], near[cell.id], names[cell.id]), line
    with capsys.disabled():
        print(f" {unit}: {total} mutants, {len(survivors)} survive, {near_misses} nearly")
    assert total
    listed = {(name, line) for name in key for line in key[name].harmless}
    assert survivors == listed, "\n".join(map(str, sorted(survivors ^ listed)))
