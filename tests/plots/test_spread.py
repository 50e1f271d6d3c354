import numpy as np
import pytest

from firstnets.plots import canvas, spread


def test_every_seed_has_a_dot_of_its_own_in_its_row_and_the_bar_is_the_median(monkeypatch):
    axes = []
    monkeypatch.setattr(canvas, "show", lambda fig, *_: axes.extend(fig.axes))
    spread.dots({"first": [1, 1, 10], "second": 4}, "error", title="", alt="")
    (ax,) = axes
    first, second = (dots.get_offsets() for dots in ax.collections)
    assert first[:, 0].tolist() == [1, 1, 10]
    assert len(set(first[:, 1])) == 3
    assert np.abs(first[:, 1]).max() < 0.5
    assert second.tolist() == [[4, 1]]
    assert [bar.get_xdata()[0] for bar in ax.lines] == [1, 4]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["first", "second"]


def test_a_band_holds_the_middle_of_the_seeds_at_each_place():
    _, (ax,) = canvas.figure()
    spread.draw_bands(ax, {"run": np.outer(np.arange(101), [1, 2])}, [3, 5], "units", "error")
    assert ax.lines[0].get_xydata().tolist() == [[3, 50], [5, 100]]
    corners = np.unique(ax.collections[0].get_paths()[0].vertices, axis=0)
    assert corners == pytest.approx(np.array([[3, 10], [3, 90], [5, 20], [5, 180]]))
