"""A student's own table, as inputs and a yes-or-no outcome.

A file becomes `rows` of text, `layout` finds the table among them, `summaries` its totals, and
`outcome` and `inputs` make `y` and `X` of its columns.
"""

from firstnets.tables.reader import Table, read_table

__all__ = ["Table", "read_table"]
