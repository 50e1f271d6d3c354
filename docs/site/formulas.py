"""Let a line of several formulas wrap on a narrow screen, which MathJax 3 does not do."""

import html
import re

from docutils import nodes

TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
OPENING, CLOSING = {"{", r"\begin", r"\left"}, {"}", r"\end", r"\right"}
GAPS = {r"\quad", r"\qquad"}


def pieces(latex: str) -> list[str]:
    """The parts between wide gaps. A gap inside braces, brackets or an environment is no break."""
    found, depth = [""], 0
    for token in TOKEN.findall(latex):
        depth += (token in OPENING) - (token in CLOSING)
        if token in GAPS and not depth:
            found.append("")
        else:
            found[-1] += token
    return [piece.strip() for piece in found if piece.strip()]


def write(writer, node):
    spans = (
        rf"<span>\(\displaystyle {html.escape(part)}\)</span>" for part in pieces(node.astext())
    )
    writer.body.append(f'<div class="math notranslate formula">{"".join(spans)}</div>')
    raise nodes.SkipNode


def setup(app):
    app.add_node(nodes.math_block, override=True, html=(write, None))
