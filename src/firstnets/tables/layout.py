"""Where the table is among the rows: title, header, examples, footer."""

import re
from collections import Counter
from dataclasses import dataclass

import pandas as pd

from firstnets.errors import CourseError
from firstnets.tables.cells import NUMBER, folded, is_number, is_word, plain
from firstnets.tables.rows import SEPARATORS, Row
from firstnets.wording import count, lines, listing, quoted

SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|median|std|minimum|maximum):?", re.I)
NO_TABLE = (
    "no table of numbers was found. It needs one example to a line, with numbers and an outcome "
    "separated by commas, semicolons, tabs or spaces."
)


@dataclass(frozen=True)
class Sheet:
    """The examples as text, indexed by line, and the header's word for each column, if any."""

    cells: pd.DataFrame
    header: list[str]

    def name(self, column: int) -> str:
        return self.header[column] or f"column {column}"

    def argument(self, column: int) -> str:
        """What the student would type to mean this column."""
        name = self.header[column]
        return repr(name) if name and self.header.count(name) == 1 else str(column)

    def find(self, wanted: object, role: str) -> int:
        """The position of the column that an argument names."""
        width, text = len(self.header), str(wanted)
        if isinstance(wanted, str):
            for same in (str, folded):
                found = [i for i in range(width) if same(self.name(i)) == same(text)]
                if len(found) == 1:
                    return found[0]
                if found:
                    raise CourseError(
                        f"columns {listing(found)} are all called {quoted(text)}. Give the "
                        f"position of the one you mean, such as {role}={found[-1]}."
                    )
        positions = f"from 0 for the first to {width - 1} (or -1) for the last"
        if re.fullmatch(r"-?\d+", text):
            if -width <= int(text) < width:
                return int(text) % width
            raise CourseError(f"{role}={text} is not a column. Positions run {positions}.")
        names = [quoted(name) for name in self.header if name]
        choice = f"Give one of {listing(names, 15)}, or" if names else "It has no header, so give"
        raise CourseError(
            f"no column is called {quoted(text)}. {choice} a position as {role}, {positions}."
        )


@dataclass(frozen=True)
class Shape:
    """What an example looks like: how many cells it has, and which of them are numbers."""

    width: int
    numeric: list[int]

    def numbers(self, row: Row) -> int:
        return sum(is_number(row.cells[i]) for i in self.numeric if i < len(row.cells))

    def words(self, row: Row) -> int:
        return sum(is_word(row.cells[i]) for i in self.numeric if i < len(row.cells))

    def fits(self, row: Row) -> bool:
        return len(row.cells) == self.width or (
            len(row.cells) > self.width and not any(row.cells[self.width :])
        )

    def is_heading(self, row: Row) -> bool:
        return self.words(row) > 0 and self.numbers(row) == 0

    def is_example(self, row: Row) -> bool:
        return self.fits(row) and len(row.filled) > 1 and not self.is_heading(row)


def find_table(
    rows: list[Row], separator: str, outcome: object, header: bool | None, notes: list[str]
) -> Sheet:
    shape = _shape(rows)
    top, start = _top(rows, shape, separator, outcome, header)
    end = _end(rows, shape, start)
    skipped = [row for row in rows[:start] if row is not top]
    body = []
    for row in rows[start:end]:
        if _is_remark(row, shape, top):
            skipped.append(row)
        elif shape.fits(row):
            body.append(row)
        else:
            raise _ragged(row, shape, separator)
    if not body:
        raise CourseError(NO_TABLE)
    if skipped := skipped + rows[end:]:
        notes.append(
            f"Skipped {lines([row.line for row in skipped])}, outside the table: "
            f"{listing((quoted(' '.join(row.filled)) for row in skipped), 3)}."
        )
    cells = pd.DataFrame([row.cells for row in body], [row.line for row in body], dtype=object)
    names = _names(top, shape) if top else [""] * shape.width
    # Empty margins are not columns: outcome=-1 means the last one that can be seen.
    used = [i for i, name in enumerate(names) if name or cells[i].any()]
    inside = slice(used[0], used[-1] + 1)
    cells = cells.iloc[:, inside]
    return Sheet(cells.set_axis(range(cells.shape[1]), axis=1), names[inside])


def _shape(rows: list[Row]) -> Shape:
    sample = [row for row in rows[:: len(rows) // 100 + 1] if len(row.filled) > 1]
    sample = [row for row in sample if any(map(is_number, row.cells))]
    if not sample:
        raise CourseError(NO_TABLE)
    widths: Counter[int] = Counter()
    for row in sample:
        widths[len(row.cells)] += sum(map(is_number, row.cells))
    width = widths.most_common(1)[0][0]
    columns = zip(*(row.cells for row in sample if len(row.cells) == width), strict=True)
    while width > 2 and not any(row.cells[width - 1] for row in rows if len(row.cells) >= width):
        width -= 1
    numeric = [i for i, c in enumerate(columns) if sum(map(is_number, c)) > sum(map(is_word, c))]
    return Shape(width, [i for i in numeric if i < width])


def _top(
    rows: list[Row], shape: Shape, separator: str, outcome: object, header: bool | None
) -> tuple[Row | None, int]:
    """The header, if there is one, and the index of the first example."""

    def names_outcome(row: Row) -> bool:
        return isinstance(outcome, str) and folded(outcome) in map(folded, row.filled)

    def could_be_header(row: Row) -> bool:
        names = _names(row, shape)
        return (
            shape.is_heading(row)
            and len(names) == shape.width
            and sum(map(bool, names)) > max(1, len(first.filled) / 2)
            and (len(row.cells) >= shape.width or row_names)
        )

    start = next((i for i in range(len(rows)) if _starts_table(rows, i, shape)), -1)
    if start < 0:
        raise CourseError(NO_TABLE)
    if header is False:
        return None, start
    first, row_names = rows[start], _has_row_names(rows[start:])
    if headings := [row for row in rows[:start] if could_be_header(row)]:
        # Group names repeat, units are short, and a title is set off by an empty line.
        taken = {row.line for row in rows[: start + 1]}

        def merit(row: Row) -> tuple[int, ...]:
            letters = len("".join(row.cells))
            return names_outcome(row), len(set(row.filled)), row.line + 1 in taken, letters

        return max(headings, key=merit), start
    if header or (names_outcome(first) and _stands_out(first, rows[start + 1 :], shape)):
        return first, start + 1
    if _stands_out(first, rows[start + 1 :], shape):
        odd = [first.cells[i] for i in shape.numeric if is_word(first.cells[i])] or first.filled
        raise CourseError(
            f"line {first.line} is unlike the lines below (it has {listing(map(quoted, odd), 6)}). "
            "Add header=True if it names the columns, or header=False if it is an example."
        )
    above = rows[start - 1]
    touches = start and above.line + 1 == first.line and not above.cells[0].startswith(("#", "@"))
    if touches and len(above.filled) > 1 and (separator != " " or names_outcome(above)):
        hints = {
            ",": " (if decimal commas have split the numbers, save with semicolons)",
            " ": ", without spaces in it",
        }
        raise CourseError(
            f"line {above.line} has {len(above.filled)} names, but the rows below have "
            f"{shape.width} cells. Give each column one name{hints.get(separator, '')}, or add "
            "header=False if the line is a title."
        )
    return None, start


def _starts_table(rows: list[Row], i: int, shape: Shape) -> bool:
    """A line such as `Rows:,150,,` looks like an example, but a header is still to come."""
    if not shape.is_example(rows[i]):
        return False
    earlier = [row.cells for row in rows[max(0, i - 10) : i]]
    return not any(
        shape.fits(row)
        and len(row.filled) > len(rows[i].filled)
        and shape.is_heading(row)
        and shape.words(row) > 1
        and row.cells not in earlier
        for row in rows[i + 1 : i + 10]
    )


def _stands_out(first: Row, rest: list[Row], shape: Shape) -> bool:
    """Whether a row with numbers in it may yet be a header: `0,1,2,3` or `2019,2020,sold`."""
    numbers = [first.cells[i] for i in shape.numeric if first.cells[i]]
    counting = len(numbers) > 2 and numbers == [str(i) for i in range(len(numbers))]
    # 30d and 60d could be quantities, but not above bare numbers.
    bare = [i for i in shape.numeric if rest and shape.fits(rest[0]) and _bare(rest[0].cells[i])]
    suffixed = any(is_number(first.cells[i]) and not _bare(first.cells[i]) for i in bare)
    if shape.words(first) or counting or suffixed:
        return True
    for i in set(range(shape.width)) - set(shape.numeric):
        values = {folded(cell) for cell in {row.cells[i] for row in rest if shape.fits(row)}}
        is_class = 1 < len(values) <= min(10, len(rest) / 3)
        if is_class and is_word(first.cells[i]) and folded(first.cells[i]) not in values:
            return True
    return False


def _bare(cell: str) -> bool:
    return NUMBER.fullmatch(plain(cell)) is not None


def _names(row: Row, shape: Shape) -> list[str]:
    cells = [" ".join(cell.split()) for cell in row.cells]
    if cells[0] == "#" and len(cells) == shape.width + 1:
        del cells[0]  # numpy.savetxt writes its header as a comment
    cells[0] = cells[0].removeprefix("# ")
    while len(cells) > shape.width and not cells[-1]:
        cells.pop()
    # R leaves out the name of its column of row names.
    return [""] + cells if len(cells) == shape.width - 1 else cells


def _has_row_names(rows: list[Row]) -> bool:
    firsts = [row.cells[0] for row in rows]
    return len(set(firsts)) == len(firsts) and (firsts[:2] == ["1", "2"] or is_word(firsts[0]))


def _end(rows: list[Row], shape: Shape, start: int) -> int:
    """The index at which notes and totals begin."""
    end = len(rows)
    while end > start + 1:
        row = rows[end - 1]
        label = row.filled[0]
        at = row.cells.index(label)
        # "average" can also be a class, but then it is not the only one in its column.
        total = SUMMARY.fullmatch(label) and not any(
            other.cells[at : at + 1] == [label] for other in rows[start : end - 1]
        )
        note = not shape.is_example(row) and (is_word(label) or len(row.filled) == 1)
        if not (total or (note and sum(map(is_number, row.cells)) < 2)):
            break
        end -= 1
    return end


def _is_remark(row: Row, shape: Shape, top: Row | None) -> bool:
    """A comment, a subheading or the header again, between examples."""
    if top and row.cells == top.cells:
        return True
    if shape.fits(row) and (row.cells[-1] or len(row.filled) > 1):
        return row.cells[0].startswith("# ") and shape.words(row) > 0
    return row.cells[0].startswith("#") or not any(map(is_number, row.cells))


def _ragged(row: Row, shape: Shape, separator: str) -> CourseError:
    advice = "Write ? where a value is missing."
    if len(row.cells) > shape.width:
        advice = (
            f"Remove the extra {SEPARATORS[separator]}, or put the value that has them in quotes."
        )
    return CourseError(
        f"line {row.line} has {count(len(row.cells), 'cell')}, but most lines have "
        f"{shape.width}, so its values cannot be matched to the columns. {advice}"
    )
