"""A room with far more corners than a heist keeps."""

import pytest
import shapely

from referee_widgets.basics.floor_plans import MOST_POINTS
from referee_widgets.importing.sites.outlines import outline


def test_a_saw_toothed_wall_of_a_hundred_thousand_corners_keeps_its_room_and_pillar():
    saw = [(n / 200, n % 2 / 20) for n in range(100_001)]
    corners = outline(shapely.Polygon([*saw, (500, 300), (0, 300)], [shapely.box(100, 100, 200, 200).exterior]))
    assert len(corners) <= MOST_POINTS and {(500, 300), (0, 300), (100, 100), (200, 200)} <= set(corners)
    assert shapely.Polygon(corners).area == pytest.approx(500 * 300 - 100 * 100, abs=500 / 20)
