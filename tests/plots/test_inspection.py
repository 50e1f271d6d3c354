import base64
import io

import matplotlib.pyplot as plt
import numpy as np
import pytest

from firstnets.plots import canvas, inspection, landscape


def height(w):
    return 5 + w[0] ** 2 + w[0] * (w[1] + 4)


W1S, W2S = np.linspace(0, 3, 7), np.linspace(-4, -1, 7)
W1, W2 = np.meshgrid(W1S, W2S)
GRID = height([W1, W2])
PATH = np.array([[2.9, -1.1], [1.7, -1.4], [2.3, -1.9], [1.3, -2.2]])
ERRORS = height(PATH.T)
ROUTE = np.column_stack([PATH, ERRORS])

SURFACES = {
    "solid": lambda ax: ax.plot_surface(W1, W2, GRID),
    "ragged patches": lambda ax: ax.plot_surface(W1, W2, GRID, rstride=4, cstride=4),
    "wireframe": lambda ax: ax.plot_wireframe(W1, W2, GRID),
    "wires one way": lambda ax: ax.plot_wireframe(W1, W2, GRID, cstride=0),
    "all transposed": lambda ax: ax.plot_surface(W1.T, W2.T, GRID.T),
    "triangles": lambda ax: ax.plot_trisurf(W1.ravel(), W2.ravel(), GRID.ravel()),
    "dots": lambda ax: ax.scatter(W1, W2, GRID),
    "raised contours": lambda ax: ax.contour(W1, W2, GRID, 30),
    "a line a row": lambda ax: [ax.plot(*row) for row in zip(W1, W2, GRID, strict=True)],
}
PATHS = {
    "line": lambda ax: ax.plot(*ROUTE.T),
    "dots": lambda ax: ax.scatter(*ROUTE.T),
    "a dot a step": lambda ax: [ax.scatter(*point) for point in ROUTE],
    "arrows": lambda ax: ax.quiver(*ROUTE[:-1].T, *np.diff(ROUTE, axis=0).T),
    "lifted": lambda ax: ax.plot(*PATH.T, ERRORS + 1),
    "with a shadow": lambda ax: (ax.plot(*ROUTE.T), ax.plot(*PATH.T, 0)),
}


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")


def fault(surface=SURFACES["solid"], path=PATHS["line"], labels=("w1", "w2", "E")):
    def draw(*_):
        ax = plt.axes(projection="3d")
        surface(ax)
        path(ax)
        ax.set(xlabel=labels[0], ylabel=labels[1], zlabel=labels[2])
        return ax

    return inspection.fault(draw, W1S, W2S, GRID, PATH, ERRORS)


@pytest.mark.parametrize("way", SURFACES)
def test_any_way_of_drawing_the_surface_passes(way):
    assert fault(surface=SURFACES[way]) == ""


@pytest.mark.parametrize("way", PATHS)
def test_any_way_of_drawing_the_path_passes(way):
    assert fault(path=PATHS[way]) == ""


def test_the_courses_own_surface_passes():
    def draw(w1s, w2s, grid, path, _):
        fig, (ax,) = canvas.figure(subplot_kw={"projection": "3d"})
        landscape.draw_surface(ax, landscape.Landscape(height, w1s, w2s, grid), {"run": path})
        return fig

    assert inspection.fault(draw, W1S, W2S, GRID, PATH, ERRORS) == ""


@pytest.mark.parametrize(
    ("change", "seen"),
    [
        ({"surface": lambda ax: None}, "no surface"),
        ({"surface": lambda ax: None, "path": lambda ax: None}, "no surface"),
        ({"surface": lambda ax: ax.plot_surface(W1, W2, GRID.T)}, "transposed"),
        ({"surface": lambda ax: ax.plot_surface(W2, W1, GRID)}, "w₂ on the x axis"),
        ({"surface": lambda ax: ax.plot_surface(W1, W2, GRID[::-1])}, "no surface"),
        ({"surface": lambda ax: ax.plot_surface(W1[:3], W2[:3], GRID[:3])}, "no surface"),
        ({"surface": lambda ax: ax.contour(W1, W2, GRID, offset=5)}, "no surface"),
        ({"path": lambda ax: None}, "path is not drawn"),
        ({"path": lambda ax: ax.plot(*ROUTE[1:].T)}, "some points"),
        ({"path": lambda ax: ax.plot(*PATH.T)}, "flat at height 0"),
        ({"path": lambda ax: ax.plot(*PATH.T, ERRORS + 5)}, "not at the heights"),
        ({"surface": lambda ax: ax.plot_surface(*np.meshgrid(W2S, W1S), GRID)}, "w2s on the x"),
        ({"labels": ("$w_1_2$", "w2", "E")}, "cannot typeset"),
        ({"path": lambda ax: (ax.plot(*ROUTE.T), ax.set_title("$\\eror$"))}, "cannot typeset"),
        ({"path": lambda ax: ax.plot(*PATH.T, ERRORS[::-1])}, "not at the heights"),
        ({"labels": ("", "w2", " ")}, "x or z axis"),
        ({"labels": ("w", "w", "E")}, "same label"),
    ],
)
def test_a_wrong_picture_is_told_what_is_wrong(change, seen):
    assert seen in fault(**change)


def test_nothing_is_shown_or_left_open_and_an_open_figure_is_left_alone(monkeypatch):
    shown, theirs = [], plt.figure()
    monkeypatch.setattr(plt, "show", lambda: shown.append(1))
    before = plt.get_fignums()

    def fail(ax):
        plt.show()
        raise ValueError

    assert fault() == ""
    with pytest.raises(ValueError):
        fault(path=fail)
    assert (shown, plt.get_fignums(), theirs.axes) == ([], before, [])
    plt.close(theirs)


def test_of_two_panels_the_nearer_to_right_is_described():
    def draw(*_):
        fig, (_, ax) = plt.subplots(1, 2, subplot_kw={"projection": "3d"})
        SURFACES["solid"](ax)
        PATHS["line"](ax)
        return fig

    assert "no label" in inspection.fault(draw, W1S, W2S, GRID, PATH, ERRORS)


def test_a_missing_picture_is_explained(capsys):
    inspection.show(lambda: None, alt="nothing")
    assert "did not return a figure" in capsys.readouterr().out


@pytest.mark.parametrize("ending", [lambda: None, lambda: plt.show(), lambda: plt])
def test_a_figure_that_is_drawn_but_not_returned_is_still_shown_once(monkeypatch, ending):
    published = []
    monkeypatch.setattr(canvas, "publish", lambda *picture: published.append(picture))

    def draw():
        plt.plot([0, 1])
        return ending()

    inspection.show(draw, alt="a line")
    assert [alt for _, _, alt in published] == ["a line"]


def test_a_long_title_is_shown_whole(monkeypatch):
    def draw():
        figure, ax = plt.subplots(subplot_kw={"projection": "3d"})
        ax.set_title("Descent drops off the plateau, then crawls along the ravine " * 2)
        return figure

    pictures = []
    monkeypatch.setattr(canvas, "publish", lambda picture, width, alt: pictures.append(picture))
    inspection.show(draw, alt="")
    pixels = plt.imread(io.BytesIO(base64.b64decode(pictures[0])))
    assert pixels.shape[1] > 1.3 * 6.4 * canvas.SCREEN_DPI
    assert (pixels[:, [0, -1]] == 1).all()
