"""Rows of totals, averages and the like, known by their values and not by a label.

Such a row equals a statistic of the rows above it, below it or all around it. So may an example,
by luck, so a row goes only if the chance of that is tiny.
"""

import warnings
from collections.abc import Sequence
from itertools import product, takewhile

import numpy as np
import pandas as pd

LUCK = 1e-3
REACH = 8  # How many other summaries may lie on each side of one.
Array = np.ndarray


def find_summaries(columns: list[pd.DataFrame], lines: pd.Index) -> set[int]:
    """Their lines. Rows of one kind have their numbers, words and gaps in the same columns."""
    usual = sorted(".,", key=lambda mark: -sum(column[mark].count() for column in columns))
    numbers = (max((column[mark] for mark in usual), key=pd.Series.count) for column in columns)
    values = np.column_stack([column.reindex(lines) for column in numbers])
    sorts = np.isfinite(values) * np.int8(1) + np.array([lines.isin(c.index) for c in columns]).T
    kinds = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(sorts), index=False))[0]
    values, left = values[:, np.isfinite(values).mean(axis=0) > 0.5][:, :8], np.arange(len(lines))
    with warnings.catch_warnings(action="ignore"):  # Empty ranges give NaN, which matches nothing.
        while values[left[4:]].size:
            if not (run := _best_run(values[left], lines.values[left], kinds[left])):
                break
            left = np.delete(left, run)
    return set(lines.delete(left))


def far_out(values: Array, widths: float) -> Array:
    """The cells that lie outside the middle 80% of their column, by this many times its width."""
    low, high = np.nanquantile(values[:: len(values) // 5000 + 1], [0.1, 0.9], 0, method="nearest")
    return (np.maximum(values - high, low - values) > widths * (high - low)) & (high > low)


def _best_run(values: Array, lines: Array, kinds: Array) -> list[int]:
    n, apart = len(values), np.r_[True, np.diff(lines) > 1, True]
    # A match means more in a row that few resemble: it had few places in which to turn up by luck.
    looks = 4 * kinds + 2 * far_out(values, 1).any(axis=1) + (apart[:-1] | apart[1:])
    places = (np.bincount(looks) * np.bincount(looks).clip(max=20))[looks]
    order = np.nanquantile(values, [1 / (n - 1), 0.5, 1 - 1 / (n - 1)], axis=0)
    near = np.nanmean(abs(values - order[:, None]) / (order[2] - order[0]), axis=2).min(axis=0)
    at, blur = np.lexsort([near, places])[:100], np.quantile(_rounding(values[:200]), 0.3, axis=0)
    # Each of these rows may sum up all but the j rows before it and k after, or a block nearby.
    ranges = [(at + k + 1, at - j + n, j, k) for j, k in product(range(REACH), repeat=2)]
    blocks = np.flatnonzero(apart), np.flatnonzero(apart | np.r_[True, np.diff(kinds) != 0, True])
    for k, cuts in product(range(REACH), blocks):
        start = cuts[cuts.searchsorted(at - k) - 1]
        end = cuts.take(cuts.searchsorted(at + k + 2), mode="clip")
        ranges += [(start, at - k, k, 0), (at + k + 1, end, 0, k)]
    ranges.sort(key=lambda bounds: bounds[2] + bounds[3])
    # Running sums give a quick first opinion on all the ranges, which may wrap past the last row.
    powers = np.nan_to_num(np.stack([values == values, values, values**2], axis=-1))
    sums, ends = np.r_[0 * powers[:1], powers].cumsum(0), np.array([r[:2] for r in ranges])
    low, high = (sums[ends % n] + (ends // n)[..., None, None] * sums[n]).swapaxes(0, 1)
    rough = _chance(values[at], high - low, order, 0 * blur, blur) * places[at]
    runs: list[tuple[float, list[int]]] = [(LUCK, [])]
    for a in np.argsort(rough.min(axis=0), kind="stable")[:6]:
        for r in {*range(5), *np.argsort(rough[:, a], kind="stable")[: 1 + 9000 // (n + 500)]}:
            examples = np.arange(*ends[r, :, a]) % n
            if len(examples) > 1 and (rough[r, a] < 0.1 or (r < 5 and n < 1000)):
                chance, run = _run(at[a], ranges[r][2:], examples, [values, powers, kinds, blur])
                runs.append((chance * places[run].min(), run))
    return min(runs)[1]


def _run(
    row: int, gap: Sequence[int], examples: Array, table: list[Array]
) -> tuple[float, list[int]]:
    """This row and those beside it that sum up the same examples, and the chance of it all.

    `gap` counts the rows before it and after it that lie between it and the examples.
    """
    (values, powers, kinds, blur), steps = table, np.arange(-REACH, REACH + 1)
    near = (row + steps) % len(values)
    rows, data = values[near], values[examples[:: len(examples) // 2000 + 1]]
    same = abs(data - rows[:, None]) <= np.minimum(_rounding(rows), blur)[:, None]
    # No surprise: a twin of another row, the rest of a row of zeros, or a step in an even series.
    twin = (same | (same.mean(1, keepdims=True) > 0.3)).all(2).any(1)
    twin |= (rows[:, None] == rows).all(2).sum(1) > 1
    echo = np.triu(rows[:, :, None] == rows[:, None], 1).any(1) & same.any(1)
    even = np.isclose(2 * rows, values[near - 1] + values[(near + 1) % len(values)])
    common = np.maximum(same.mean(1), twin[:, None] | echo | even)
    order = np.nanquantile(values[examples], [0, 0.5, 1], axis=0)
    chances = _chance(rows, powers[examples].sum(0), order, common, blur)
    # If no example is of this row's kind, it needs less proof, and others like it beside it none.
    unlike = kinds[row] not in kinds[examples] and np.mean(kinds == kinds[row]) < 0.5
    prices = np.minimum(chances, 1) / 2 if unlike else 5 * chances
    prices = np.where(kinds[near] == kinds[row], prices, len(values) * chances)
    passed = (-gap[0] <= steps) & (steps <= gap[1]) & (steps != 0)
    joins = (prices < np.where(passed, 5, 1)) & ~np.isin(near, examples)
    sides = range(REACH - 1, -1, -1), range(REACH + 1, len(near))
    others = [i for side in sides for i in takewhile(joins.__getitem__, side)]
    # A row that is neither summed up nor a summary counts against it.
    chance = chances[REACH] * prices[others].prod() * 100.0 ** np.delete(passed, others).sum()
    return chance / (20 if unlike else 1), [row, *near[others]]


def _chance(rows: Array, sums: Array, order: Array, common: Array, blur: Array) -> Array:
    """How likely an example is to come as close to some statistic as each row does.

    `order` holds the examples' minima, medians and maxima, `common` the share of them that have
    each cell's value, and `blur` how much they may have been rounded since they were summed.
    """
    count, total, squares = np.moveaxis(sums, -1, 0)
    mean, rounding, slack = total / count, _rounding(rows), 3 * blur / np.sqrt(count)
    spread = np.sqrt(np.maximum(squares - total * mean, 0) / (count - 1))
    either = np.where(abs(rows - total) < abs(rows - mean), total, mean)
    scale, chances = np.fmax(spread, abs(rows - mean)), []
    moments = [(total, slack * count), (mean, slack), (either, slack), (spread, slack)]
    counted = np.where(rows > 50 * count, 100 * count, count)  # A column of % shows 3 as 300%.
    exact = [counted, spread * np.sqrt(1 - 1 / count), *order]
    for statistic, allowed in [*moments, *product(exact, [0 * slack])]:
        off = abs(rows - statistic)
        missed = off > 1.01 * rounding + allowed
        hit = np.fmin(1, 4 * np.maximum(np.maximum(off, rounding) / scale, common))
        # A cell or two may be something else, such as an ID or a formula that was filled down.
        most = 2 * missed.sum(-1) < (off == off).sum(-1)
        chances.append(np.where(most, np.where(missed, 5, hit).prod(-1), 99))
    return np.min(chances, axis=0)


def _rounding(values: Array) -> Array:
    """Half a unit in the last decimal place."""
    return 0.5 / 10.0 ** np.sum([abs(values.round(k) - values) > 0 for k in range(8)], axis=0)
