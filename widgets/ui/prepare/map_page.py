"""Prepare's map, to draw on. The gestures are in map_page.js, which sends each when it is finished."""

from functools import partial
from typing import Any

from ...authoring import drawing
from ...authoring import heist_edits as edits
from ...authoring.catalogue import catalogue
from ...authoring.plans import geometry
from ...authoring.plans.geometry import Shape
from ...authoring.plans.survey import drawn_out, plan_of
from ...basics.errors import RulesError
from ...basics.floor_plans import MOST_FEET, SIGNS, XY, Box
from ...basics.names import free_name
from ...basics.records import whole_number
from ...rules.model.heist import TRIGGERS, Heist
from ...storage import map_images, pictures
from ...storage.folders import data_folder
from ..base.errands import Errand, meanwhile
from ..maps.overlay import SiteMap
from ..maps.plan_layer import points
from ..maps.site_map import site_map
from .hazards_page import new_hazard
from .links_page import without_feet
from .page import Page

# The part of the heist that has the row for each kind of mark on the map.
PARTS = {
    "room": "areas",
    "entrance": "areas",
    "door": "links",
    "patrol": "patrols",
    "hazard": "hazards",
    "thing": "things",
}
_BLANK_PAPER = (0, 0, 150, 90)
_MOST_HANDLES = 80
_PLAIN_DOOR = dict.fromkeys(("lock", "secret", "one_way", "barred", "climb"), False) | {"key": "", "sign": ""}


class MapPage(Page):
    title = "Map"
    template = "map_page"
    needs_areas = False
    wide = True

    def reset(self) -> None:
        # A kind and a row's id, which outlasts a rename.
        self._chosen = "", 0
        self._paper: Box | None = None
        self._camera = self._followed = ""

    def _choose(self, kind: str, name: str) -> None:
        self._chosen = (kind, self.editor.versions.row_id(PARTS[kind], name)) if kind in PARTS else ("", 0)

    def _chosen_row(self) -> tuple[str, Any]:
        kind, wanted = self._chosen
        for row in getattr(self.editor.saved, PARTS[kind]) if kind else ():
            if self.editor.versions.row_id(PARTS[kind], row.name) == wanted:
                return ("", None) if kind == "entrance" and not (row.entrance or row.exit) else (kind, row)
        return "", None

    def _show(self, level: int, refit: bool = False) -> None:
        """Turn to a floor."""
        if refit:
            self._paper, self._camera = None, f"{self.editor.name} {self.editor.versions.last}"
        x, y = geometry.middle(self._paper or plan_of(self.editor.saved).box(level))
        self._followed = f"{level} {x:.1f} {y:.1f} {self.editor.versions.last}"

    def _sheet(self, chosen: Any) -> SiteMap:
        """All floors are on one paper, so that they line up. It only grows, so that the view can stay put."""
        site = self.editor.site
        sheet = site_map(site)
        for patrol in site.heist.patrols:
            sheet.way([*patrol.route, patrol.route[0]], "beat" if patrol == chosen else "beat faint")
            sheet.token("patrol", patrol.name, patrol.route[0], patrol.name)
            for n, stop in enumerate(patrol.route if patrol == chosen else (), 1):
                sheet.token("patrol", patrol.name, stop, str(n), "stop", f"Stop {n} of {patrol.name}")
        used = {each.floor for each in sheet.plan.rooms.values()} | {each.floor for each in sheet.plan.pictures}
        boxes = [sheet.floors[level].box for level in used] + ([self._paper] if self._paper else [])
        self._paper = geometry.bounds(xy for box in boxes or [_BLANK_PAPER] for xy in geometry.rectangle(*box))
        for floor in sheet.floors.values():
            floor.box = self._paper
        sheet.followed = self._followed
        return sheet

    def view(self) -> dict[str, Any]:
        editor = self.editor
        kind, row = self._chosen_row()
        sheet = self._sheet(row)
        room = sheet.plan.rooms[row.name] if kind == "room" else None
        if room:
            sheet.tint(room.name, "chosen")
        self._camera = self._camera or editor.name
        heist = pictures.apart(editor.saved)
        return {
            "sheet": sheet,
            "camera": self._camera,
            "kind": kind,
            "chosen": row,
            "chosen_part": PARTS.get(kind, ""),
            "room": room,
            "walls": geometry.walls(room.shape) if room and len(room.shape) <= _MOST_HANDLES else [],
            "floors": [heist.floor(level) for level in reversed(sheet.floors)],
            "points": points,
            "rectangle": geometry.rectangle,
            "signs": SIGNS,
            "triggers": TRIGGERS,
            "catalogue": list(catalogue().offers(editor.rules)),
            "most_image": map_images.MOST_BYTES,
        }

    def _commit(self, heist: Heist, kind: str, name: str) -> None:
        self.editor.commit(heist)
        self._choose(kind, name)

    def _name(self, kind: str, name: str) -> str:
        return self.editor.name_now(PARTS[kind], name) if kind in PARTS else name

    def handle_map_choose(self, kind: str = "", name: str = "") -> None:
        if kind == "goal":
            self.editor.handle_page("Goal")
        else:
            self._choose(kind, self._name(kind, name))

    def handle_preview_click(self, kind: str, name: str, **_: object) -> None:
        """The small map beside the lists leads to them too."""
        if kind in PARTS:
            self.editor.handle_fields(PARTS[kind], name)
        else:
            self.handle_map_choose(kind, name)

    def handle_map_room(self, floor: int, shape: Shape, name: str = "") -> None:
        """A new room, or with a `name` that room's new outline."""
        heist, name = self.editor.item, self._name("room", name)
        heist = drawing.reshaped(heist, name, floor, shape) if name else drawing.with_room(heist, floor, shape)
        self._commit(heist, "room", name or heist.areas[-1].name)

    def handle_map_room_floor(self, name: str, value: str) -> None:
        shape = plan_of(self.editor.item).rooms[self._name("room", name)].shape
        self.handle_map_room(int(value), shape, name)
        self._show(int(value))

    def handle_map_split(self, floor: int, start: XY, end: XY) -> None:
        from ...authoring import room_edits  # It loads shapely.

        name = drawing.room_clicked(self.editor.item, floor, geometry.between(start, end, 0.5))
        self._commit(room_edits.split(drawn_out(self.editor.item), name, start, end), "room", name)

    def handle_map_merge(self, name: str, value: str) -> None:
        from ...authoring import room_edits  # It loads shapely.

        name, other = self._name("room", name), self._name("room", value)
        self._commit(room_edits.merge(drawn_out(self.editor.item), name, other), "room", name)

    def handle_map_door(self, floor: int, at: XY, reach: float) -> None:
        self._commit(*drawing.with_door(self.editor.item, floor, at, reach))

    def handle_map_way(self, floors: tuple[int, int], start: XY, end: XY) -> None:
        heist, name = drawing.with_way(self.editor.item, (floors[0], start), (floors[1], end))
        self._commit(heist, "door", name)

    def handle_map_plain(self, name: str) -> None:
        self.editor.commit(edits.edit(self.editor.item, "links", self._name("door", name), _PLAIN_DOOR))

    def handle_map_stop(self, floor: int, at: XY) -> None:
        """The chosen patrol's next stop, or a new patrol's first."""
        heist = self.editor.item
        area, (kind, patrol) = drawing.room_clicked(heist, floor, at), self._chosen_row()
        if kind == "patrol":
            self.editor.set_route("patrols", patrol.name, "route", [*patrol.route, area])
        else:
            name = free_name("Guard", (patrol.name for patrol in self.editor.saved.patrols))
            self._commit(edits.add(heist, "patrols", {"name": name, "route": [area]}), "patrol", name)

    def handle_map_drop(self, kind: str, floor: int, at: XY, offer: str = "") -> None:
        editor = self.editor
        area = drawing.room_clicked(editor.item, floor, at)
        if kind == "hazard":
            row = new_hazard(editor.site, offer, area)
        else:
            row = {"name": free_name("New thing", (thing.name for thing in editor.saved.things)), "area": area}
        self._commit(edits.add(drawn_out(editor.item), PARTS[kind], row | {"at": at}), kind, row["name"])

    def handle_map_move(self, kind: str, name: str, floor: int, at: XY) -> None:
        heist, name = self.editor.item, self._name(kind, name)
        if kind == "door":
            heist = drawing.with_door_moved(heist, name, floor, at)
        elif kind == "entrance":
            heist = drawing.with_entrance_moved(heist, name, at)
        else:
            heist = drawing.with_sign_moved(heist, PARTS[kind], name, floor, at)
        self._commit(heist, kind, name)

    def handle_map_delete(self, kind: str, name: str) -> None:
        heist, name = self.editor.item, self._name(kind, name)
        lost = edits.depending_on(heist, name) if kind == "room" else []
        if kind == "entrance":
            heist = edits.edit(drawn_out(heist), "areas", name, {"entrance": False, "exit": False, "door": None})
        else:
            heist = edits.remove(drawn_out(heist) if kind in ("room", "door") else heist, PARTS[kind], name)
        self._commit(heist, "", "")
        if lost:
            self.editor.tell(f"Deleting {name} also changed {'; '.join(lost)}. Undo brings it all back.")

    def handle_add_floor(self, above: bool) -> None:
        levels = plan_of(self.editor.item).floors
        level = max(levels) + 1 if above else min(levels) - 1
        self._commit(drawing.with_floor(self.editor.item, level), "", "")
        self._show(level)

    def handle_name_floor(self, level: int, value: str) -> None:
        self.editor.commit(drawing.with_floor(self.editor.item, level, name=value.strip()))

    def handle_remove_floor(self, level: int) -> None:
        self.editor.commit(drawing.without_floor(self.editor.item, level))

    def handle_image(self, name: str, content: bytes, level: int = 0) -> Errand:
        """It takes the place and the width of the picture that it replaces."""
        read = partial(map_images.read_map, name, content, map_images.MOST_KEPT_PIXELS)
        picture, size = yield from meanwhile(f"Reading {name}", read)
        old = pictures.apart(self.editor.item).floor(level).box
        kept = pictures.Kept(pictures.store(picture, data_folder()), *size)
        box = (*old[:2], *kept.box(old[2])[2:]) if old else kept.box()
        self.editor.commit(drawing.with_floor(self.editor.item, level, picture=kept.id, box=box))
        self._show(level, refit=True)
        return None

    def handle_remove_image(self, level: int = 0) -> None:
        self.editor.commit(drawing.with_floor(self.editor.item, level, picture="", box=None))

    def _picture_box(self, level: int) -> Box:
        if box := pictures.apart(self.editor.item).floor(level).box:
            return box
        raise RulesError("This floor has no picture.")

    def handle_place_image(self, floor: int, shape: Shape) -> None:
        self._picture_box(floor)
        self.editor.commit(drawing.with_floor(self.editor.item, floor, box=geometry.bounds(shape)))

    def handle_scale_image(self, level: int, value: str) -> None:
        left, top, width, height = self._picture_box(level)
        feet = whole_number(without_feet(value), "A picture's width, in feet", 5, MOST_FEET)
        self.editor.commit(drawing.with_floor(self.editor.item, level, box=(left, top, feet, height * feet / width)))
        self._show(level, refit=True)
