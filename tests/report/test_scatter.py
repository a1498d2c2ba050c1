import random
from xml.etree.ElementTree import fromstring

import pytest

from verifybench.report.page.scatter import Axis, Point, scatter


def dots(points, step=5):
    axis = Axis("axis", "{:g}".format, step)
    svg = fromstring(scatter(points, axis, axis, "chart"))
    found = svg.findall(".//circle[@class='dot']")
    return [(float(dot.get("cx")), float(dot.get("cy"))) for dot in reversed(found)]


def test_dots_stand_in_proportion():
    low, middle, high = dots([Point("p", 1, value, value) for value in (0, 25, 100)])
    assert middle[0] - low[0] == pytest.approx((high[0] - low[0]) / 4, abs=0.1)
    assert low[1] - middle[1] == pytest.approx((low[1] - high[1]) / 4, abs=0.1)
    assert high[0] > low[0]
    assert high[1] < low[1]


@pytest.mark.filterwarnings("error")
def test_any_values_fall_inside_the_chart():
    chooser = random.Random(0)
    for _ in range(200):
        step = chooser.choice([1e-7, 0.001, 0.1, 1, 5, 1000])
        values = [step * chooser.choice([0, 1, 3, chooser.uniform(-6, 20)]) for _ in range(4)]
        points = [Point("p", 1, *values[:2]), Point("q", 2, *values[2:])][: chooser.randint(1, 2)]
        assert all(0 <= x < 480 and 0 <= y < 330 for x, y in dots(points, step))
