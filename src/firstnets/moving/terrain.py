"""A landscape as a surface that turns and as a map, with runs that play on both."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from firstnets.moving import picture
from firstnets.moving.picture import Json, Slider, now, panel, so_far
from firstnets.plots import canvas, landscape
from firstnets.plots.landscape import PATH_COLORS, Landscape, Paths

SHADES = np.array([[255, 252, 235], [205, 224, 214], [128, 152, 178]])
"""Red, green and blue of low, middling and high ground."""
EVERY_STEP = 100
"""So many steps have a frame each. The rest of a longer run shares as many frames again."""


def show(
    grounds: Landscape | Mapping[str, Landscape],
    paths: Paths | Callable[..., Paths] | None = None,
    starts: Sequence[Slider] = (),
    sliders: Sequence[Slider] = (),
    *,
    views: Sequence[str] = ("surface", "map"),
    levels: ArrayLike | None = None,
    view: landscape.Span = landscape.VIEW,
    verdict: Callable[[np.ndarray, np.ndarray], str] = lambda path, heights: "",
    log: bool = False,
    **words: Any,
) -> None:
    """Named paths on a ground. Of several named `grounds`, each has the path of its name.

    `paths` may be a function. It gets a start, if two sliders for `starts` are given, and then a
    value from each of the other `sliders`. `views` are any of "surface", "map" and "curve", which
    is the height at each step, on a `log` axis or not. `verdict` words the end of a run from its
    path and heights. `words` are the goal, title and alt text, and other options of `picture.show`.
    """

    def paths_at(*values: Any) -> dict[str, np.ndarray]:
        if starts:
            values = (np.array(values[:2], dtype=float), *values[2:])
        found = paths(*values) if callable(paths) else paths or {}
        return {name: np.asarray(path, dtype=float) for name, path in found.items()}

    def run(*values: Any) -> Json:
        columns: Json = {}
        for i, (name, path) in enumerate(paths_at(*values).items()):
            ground = named.get(name) or named[""]
            later = np.geomspace(EVERY_STEP, longest, EVERY_STEP).round()
            steps = np.unique(np.r_[:EVERY_STEP, later].clip(max=len(path) - 1)).astype(int)
            heights = np.array([ground.f(w) for w in path[steps]])
            columns |= {f"x{i}": path[steps, 0], f"y{i}": path[steps, 1], f"z{i}": heights}
            ending = "It is off the map. " * (not ground.holds(path[-1:])[0]) + verdict(
                path, heights
            )
            columns[f"end{i}"] = [""] * (len(steps) - 1) + [ending] if ending else [""]
            columns["step"] = max(columns.get("step", []), steps, key=len)
        return columns

    named = {"": grounds} if isinstance(grounds, Landscape) else grounds
    first = paths_at(*(slider.options[slider.index] for slider in [*starts, *sliders]))
    longest = max([EVERY_STEP, *(len(path) - 1 for path in first.values())])
    panels, says = (
        [],
        [
            "Step ",
            now("step"),
        ]
        if first
        else [],
    )
    for title, ground in named.items():
        series = {i: name for i, name in enumerate(first) if title in ("", name)}
        heights = landscape.even_levels(ground.heights) if levels is None else np.asarray(levels)
        if "surface" in views:
            panels.append(_surface(ground, heights, series, title) | {"view": view})
        if "map" in views:
            panels.append(_map(ground, heights, series, title, starts))
        if "curve" in views:
            panels.append(_curve(ground, series, max(map(len, first.values())) - 1, log))
        for i, name in series.items():
            says += [f"\n{name}: at (", now(f"x{i}", 2), ", ", now(f"y{i}", 2)]
            says += [f"), {_labels(ground)[2]} = ", now(f"z{i}", 2), ". ", now(f"end{i}")]
    still = _still(named, first, views, levels, view)
    picture.show(panels, run, [*starts, *sliders], says=says, still=still, **words)


def grid(w1s: Sequence[float], w2s: Sequence[float], first: Sequence[float]) -> list[Slider]:
    """Starts to pick from, and the one that the picture opens at."""
    return [Slider("start w₁", w1s, first[0]), Slider("start w₂", w2s, first[1])]


def _surface(ground: Landscape, levels: np.ndarray, series: Mapping[int, str], title: str) -> Json:
    low, high = ground.heights.min(), ground.heights.max()
    spans = [*_spans(ground), (low - 0.03 * (high - low), high + 0.08 * (high - low))]
    scene: Json = {"aspectmode": "manual", "aspectratio": {"x": 1.1, "y": 1.1, "z": 0.7}}
    for axis, label, span in zip("xyz", _labels(ground), spans, strict=True):
        look = {"nticks": 5, "showspikes": False, "gridcolor": "#ccc", "zeroline": False}
        scene[f"{axis}axis"] = {"title": {"text": picture.literal(label)}, "range": span, **look}
    sheet = _sheet(ground, levels, "c") | {"type": "surface", "opacity": 0.85}
    sheet["lighting"] = {"ambient": 0.72, "diffuse": 0.4, "specular": 0, "fresnel": 0}
    sheet["contours"] = {axis: {"highlight": False} for axis in "xyz"}
    lines = _contours(ground, levels, "xyz") | {"type": "scatter3d"}
    traces = [sheet, lines, *_paths(ground, series, "xyz")]
    margin = dict.fromkeys("lrtb", 0)
    layout = {"scene": scene | {"dragmode": False}, "margin": margin, "showlegend": False}
    return panel(traces, title, **layout)


def _map(
    ground: Landscape,
    levels: np.ndarray,
    series: Mapping[int, str],
    title: str,
    starts: Sequence[Slider],
) -> Json:
    sheet = _sheet(ground, levels, "z") | {"type": "heatmap", "zsmooth": "fast"}
    traces = [sheet, _contours(ground, levels, "xy")]
    if starts:
        x, y = np.reshape(np.meshgrid(*(slider.options for slider in starts)), (2, -1))
        dots = {"mode": "markers", "marker": {"size": 4, "color": "#555"}, "hoverinfo": "skip"}
        traces.append({"x": x, "y": y, "showlegend": False, **dots})
    xaxis, yaxis = (
        {"title": {"text": picture.literal(label)}, "range": span}
        for label, span in zip(_labels(ground), _spans(ground), strict=False)
    )
    if 0.7 < np.ptp(ground.w1s) / np.ptp(ground.w2s) < 1.7:  # Then right angles look right.
        yaxis["scaleanchor"] = "x"
    traces += _paths(ground, series, "xy")
    layout = {"xaxis": xaxis, "yaxis": yaxis, "showlegend": len(series) > 1}
    return panel(traces, title, **layout) | {"picks": ("xaxis", "yaxis") if starts else None}


def _curve(ground: Landscape, series: Mapping[int, str], steps: int, log: bool) -> Json:
    span = np.array([ground.heights.min() if log else 0, 1.1 * ground.heights.max()])
    yaxis = {"title": {"text": _labels(ground)[2]}, "range": span, "showgrid": True}
    if log:
        yaxis |= {"type": "log", "range": np.log10(span * [0.9, 1.2]), "dtick": 1}
    traces = [
        {"x": so_far("step"), "y": so_far(f"z{i}"), "mode": "lines", "line": _line(i), "name": name}
        for i, name in series.items()
    ]
    xaxis = {"title": {"text": "step"}, "range": (0, steps)}
    return panel(traces, xaxis=xaxis, yaxis=yaxis, showlegend=False) | {"strip": True}


def _sheet(ground: Landscape, levels: np.ndarray, letter: str) -> Json:
    """Shades go by the levels, so that a deep valley's floor is not all of one color."""
    low, high = ground.heights.min(), ground.heights.max()
    inner = levels[(low < levels) & (levels < high)]
    stops = [0, *(inner - low) / (high - low), 1]
    ranks = np.linspace(0, len(SHADES) - 1, len(stops))
    colors = np.transpose([np.interp(ranks, range(len(SHADES)), part) for part in SHADES.T])
    scale = [
        (at, "rgb({:.0f},{:.0f},{:.0f})".format(*c)) for at, c in zip(stops, colors, strict=True)
    ]
    grid = {"x": ground.w1s, "y": ground.w2s, "z": ground.heights}
    return {**grid, "colorscale": scale, "showscale": False, "hovertemplate": _hover(ground, "xyz")}


def _contours(ground: Landscape, levels: np.ndarray, axes: str) -> Json:
    """plotly can space its own contours only evenly. A point that is not a number lifts the pen."""
    tracer = contour_generator(ground.w1s, ground.w2s, ground.heights)
    lines = [(line, level) for level in levels for line in tracer.lines(level)]
    points = [(x, y, level) for line, level in lines for x, y in [*line, (np.nan, np.nan)]]
    look = {"mode": "lines", "line": {"color": "#66717d", "width": 1}, "hoverinfo": "skip"}
    return dict(zip(axes, np.transpose(points), strict=False)) | look | {"showlegend": False}


def _paths(ground: Landscape, series: Mapping[int, str], axes: str) -> list[Json]:
    """Each path so far, and a ball at its head."""
    scale = 2 if "z" in axes else 1  # plotly draws thinner lines and larger markers in 3D.
    traces = []
    for i, name in series.items():
        kind: Json = {"type": "scatter3d" if "z" in axes else "scatter", "name": name}
        marker = {"color": PATH_COLORS[i], "symbol": picture.TRACE_MARKERS[i]}
        trail = {"mode": "lines+markers", "line": _line(i) | {"width": 2 * scale}}
        trail |= {"marker": marker | {"size": 4 / scale}, "hoverinfo": "skip"}
        rim = {"color": "white", "width": 1}
        ball: Json = {"marker": marker | {"size": 13 / scale, "line": rim}}
        ball |= {"mode": "markers", "showlegend": False, "hoverinfo": "skip"}
        traces.append(kind | trail | {axis: so_far(f"{axis}{i}") for axis in axes})
        traces.append(kind | ball | {axis: [now(f"{axis}{i}")] for axis in axes})
    return traces


def _line(i: int) -> Json:
    return {"color": PATH_COLORS[i], "dash": picture.TRACE_DASHES[i]}


def _spans(ground: Landscape) -> list[np.ndarray]:
    return [ground.w1s[[0, -1]], ground.w2s[[0, -1]]]


def _labels(ground: Landscape) -> list[str]:
    return [name.replace("$", "").replace("_1", "₁").replace("_2", "₂") for name in ground.names]


def _hover(ground: Landscape, axes: str) -> str:
    named = zip(_labels(ground), axes, strict=True)
    return (
        "".join(f"{picture.literal(n)} = %{{{a}:.3~f}}<br>" for n, a in named) + "<extra></extra>"
    )


def _still(
    named: Mapping[str, Landscape], paths: Paths, views: Sequence[str], levels: Any, view: Any
) -> Figure:
    places = [(title, kind) for title in named for kind in views if kind != "curve"]
    fig, axes = canvas.figure(len(places), size=(9.0 if len(places) > 1 else 7.2, 4.4))
    for ax, (title, kind) in zip(axes, places, strict=True):
        own = {title: paths[title]} if title else paths
        if kind == "surface":
            ax.remove()
            ax = fig.add_subplot(ax.get_subplotspec(), projection="3d")
            landscape.draw_surface(ax, named[title], own, view)
        else:
            landscape.draw_contours(ax, named[title], own, levels)
        ax.set_title(title)
    if len(named) == 1:
        landscape.draw_legend(fig)
    return fig
