import asyncio
import json

import nbformat
from nbgrader.nbgraderformat import MetadataValidator

from firstnets.plugins.lab import Contents


def test_a_duplicated_answer_is_saved_so_that_validate_takes_it(room, tmp_path):
    work = room.work()
    work.duplicate("fires")["source"] = "# Another try."
    contents = Contents(root_dir=str(tmp_path))
    contents.notary = nbformat.sign.NotebookNotary(db_file=":memory:", secret=b"test")
    model = {"type": "notebook", "content": json.loads(work.bytes())}
    asyncio.run(contents.save(model, "mine.ipynb"))
    MetadataValidator().validate_nb(saved := nbformat.read(tmp_path / "mine.ipynb", 4))
    assert [cell.source for cell in saved.cells] == [cell["source"] for cell in work.cells]
