import numpy as np
import pytest

from firstnets.plots import canvas, project


@pytest.fixture
def shown(monkeypatch):
    figures = []
    monkeypatch.setattr(canvas, "show", lambda fig, title, alt: figures.append(fig))
    return figures


def test_the_map_has_the_first_weight_across_and_holds_the_whole_path(shown):
    path = np.array([[0, 0], [3, -1.0]])
    project.error_surface(lambda us, vs: (us - 3) ** 2 + 9 * (vs[:, None] + 1) ** 2, path, "ab")
    (ax,) = (ax for ax in shown[0].axes if ax.name != "3d")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("weight on a", "weight on b")
    left, right, bottom, top = ax.axis()
    assert left < 0 < 3 < right and bottom < -1 < 0 < top
    innermost = ax.collections[1].get_paths()[0].vertices
    width, height = np.ptp(innermost, axis=0)
    assert width == pytest.approx(3 * height, rel=0.2)


def test_a_flat_surface_and_names_with_dollar_signs_can_be_drawn(shown):
    names = ["$_ low to $ high", "x" * 20]
    project.error_surface(lambda us, vs: np.ones((len(vs), len(us))), np.zeros((2, 2)), names)
    assert canvas.png(shown[0], 30)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["面积", "rent"], ["A", "B"]),
        (["rent", "x" * 300], ["A", "B"]),
        (["größe", "вес"], ["größe", "вес"]),
        ([f"mean distance to the campus, {unit}" for unit in ("km", "min")], ["A", "B"]),
        (["rent", "rent"], ["A", "B"]),
    ],
)
def test_the_axes_have_different_labels_that_can_be_drawn(names, labels, monkeypatch):
    seen = {}
    monkeypatch.setattr(canvas, "show", lambda fig, title, alt: seen.update(fig=fig, alt=alt))
    project.error_surface(lambda us, vs: us**2 + vs[:, None] ** 2, np.eye(2), names)
    (ax,) = (ax for ax in seen["fig"].axes if ax.name != "3d")
    assert [ax.get_xlabel(), ax.get_ylabel()] == [f"weight on {label}" for label in labels]
    assert canvas.png(seen["fig"], 30)
    assert all(name in seen["alt"] for name in names)
    assert (f"A ({names[0]}) and B" in seen["alt"]) == (labels[0] == "A")
