"""From columns of text to columns of numbers, in whichever way they are spelled."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from firstnets.errors import CourseError
from firstnets.tables.cells import NUMBER_GAPS, QUANTITY, SPELLINGS, plain
from firstnets.tables.layout import Sheet
from firstnets.wording import count, quoted

MARKS = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Column:
    """A column's cells by line, without gaps or a shared unit, and those that each decimal
    mark cannot read."""

    position: int
    cells: pd.Series
    unreadable: dict[str, pd.Series]
    unit: str

    @property
    def words(self) -> pd.Series:
        point, comma = self.unreadable.values()
        return point[point.index.isin(comma.index)]

    @property
    def marks(self) -> list[str]:
        """The decimal marks with which every cell is a number."""
        return [mark for mark, cells in self.unreadable.items() if cells.empty]


def survey(cells: pd.Series, position: int) -> Column:
    # Most columns repeat themselves, so each distinct cell is looked at once.
    codes, distinct = pd.factorize(cells.to_numpy())
    texts, unit = _without_unit(
        ["" if cell.lower() in NUMBER_GAPS else plain(cell) for cell in distinct]
    )
    column = np.array(texts, dtype=object)[codes]

    def where(chosen: list[bool]) -> pd.Series:
        rows = np.array(chosen, dtype=bool)[codes]
        return pd.Series(column[rows], cells.index[rows], dtype=object)

    unreadable = {}
    for mark, spelling in SPELLINGS.items():
        readable = re.compile(f"(?:{spelling})?", re.ASCII).fullmatch
        unreadable[mark] = where([not readable(text) for text in texts])
    return Column(position, where([bool(text) for text in texts]), unreadable, unit)


def _without_unit(texts: list[str]) -> tuple[list[str], str]:
    """Take off a unit such as % or kg, if every value has the same one."""
    numbers, unit = [], ""
    for text in texts:
        if text:
            match = QUANTITY.fullmatch(text)
            own = match[1] + match[3] if match else ""
            if not match or not own or own != (unit or own):
                return texts, ""
            text, unit = match[2], own
        numbers.append(text)
    return numbers, unit


def usual_mark(columns: list[Column], separator: str) -> str | None:
    """The decimal mark of the table, if its numbers leave no doubt."""
    seen = {column.marks[0] for column in columns if len(column.marks) == 1}
    # Points that group thousands go with semicolons or tabs, never with commas between cells.
    if not seen and separator in ", " and not any("," in "".join(c.cells) for c in columns):
        return "."
    return seen.pop() if len(seen) == 1 else None


def as_numbers(
    column: Column, sheet: Sheet, decimal: str | None, usual: str | None, notes: list[str]
) -> pd.Series:
    """The column's values by line. `decimal` is the student's word, `usual` the table's."""
    name, cells = sheet.name(column.position), column.cells
    if len(words := column.words):
        more = f" (and {count(len(words) - 1, 'more cell')} like it)" if len(words) > 1 else ""
        raise _refusal(
            words,
            name,
            f"which is not a plain number{more}. Correct it, write ? if the value is unknown, "
            f"or add leave_out={sheet.argument(column.position)} to do without the column.",
        )
    mark = decimal or _mark(column, name, usual)
    if len(wrong := column.unreadable[mark]):
        raise _refusal(
            wrong,
            name,
            f"which is not a number with a decimal {MARKS[mark]}. Use one decimal mark throughout.",
        )
    thousands = "," if mark == "." else "."
    codes, distinct = pd.factorize(cells.to_numpy())
    spelled = str.maketrans(mark, ".", thousands + " '")
    numbers = np.array([float(text.translate(spelled)) for text in distinct])
    values = pd.Series(numbers[codes], cells.index)
    if not np.isfinite(numbers).all():
        raise _refusal(cells[np.isinf(values)], name, "which is too large. Correct it, or write ?.")
    if thousands in "".join(distinct):
        grouped = cells[cells.str.contains(thousands, regex=False)]
        # Among 5.763 and 5.554, a lone 5,291 is more likely a slip than five thousand.
        doubtful = grouped[grouped.str.fullmatch(r"[+-]?\d+[.,]\d{3}")]
        if len(doubtful) and not decimal and cells.str.contains(rf"[{mark}]\d{{3}}").any():
            raise _either_way(doubtful, name)
        notes.append(
            f"Read {quoted(grouped.iloc[0])} in {name} as {values[grouped.index[0]]:.15g}."
        )
    if column.unit:
        notes.append(f"Took the unit {quoted(column.unit)} off the numbers in {name}.")
    return values


def _mark(column: Column, name: str, usual: str | None) -> str:
    if len(column.marks) < 2:
        return min(MARKS, key=lambda mark: len(column.unreadable[mark]))
    if usual:
        return usual
    if len(doubtful := column.cells[column.cells.str.contains("[.,]")]):
        raise _either_way(doubtful, name)
    return "."


def _either_way(cells: pd.Series, name: str) -> CourseError:
    cell = cells.iloc[0]
    mark, other = (",", ".") if "," in cell else (".", ",")
    return _refusal(
        cells,
        name,
        f"where the {MARKS[mark]} could mark decimals or thousands. Add decimal={mark!r} if it "
        f"marks decimals, or decimal={other!r} if the number is {cell.replace(mark, '')}.",
    )


def _refusal(cells: pd.Series, name: str, rest: str) -> CourseError:
    return CourseError(f"line {cells.index[0]} has {quoted(cells.iloc[0])} in {name}, {rest}")
