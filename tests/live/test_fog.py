"""The players' map holds nothing of what is unexplored."""

import json
from io import BytesIO
from random import Random

import numpy as np
import pytest
from PIL import Image
from table import ODO, WREN, patrol, site, turn

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.storage import map_images, pictures
from referee_widgets.storage.noticeboard import Noticeboard

PIXELS_A_FOOT = 5
KNOWN = {"A": (0, 0, 30, 21), "B": (30, 0, 57, 21), "C": (0, 40, 30, 61)}


def outline(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def picture(dice):
    """The same in the three known rooms, and noise everywhere else."""
    pixels = np.random.default_rng(dice.getrandbits(30)).integers(0, 255, (600, 800, 3), np.uint8)
    same = np.random.default_rng(0).integers(0, 255, pixels.shape, np.uint8)
    for box in KNOWN.values():
        left, top, right, bottom = (PIXELS_A_FOOT * side for side in box)
        pixels[top:bottom, left:right] = same[top:bottom, left:right]
    Image.fromarray(pixels).save(content := BytesIO(), "PNG", compress_level=0)
    return {"picture": pictures.keep("map.png", content.getvalue()).id, "box": (0, 0, 160, 120)}


def house(dice, drawn):
    """A, B and C are the same each time, with a door, a corridor and stairs that lead on. The rest is not."""
    dark = [f"secret{dice.random()}" for _ in range(dice.randint(4, 12))]
    areas = [{"name": name, "shape": outline(*box) if drawn else ()} for name, box in KNOWN.items()]
    far = dice.randint(70, 90)
    shapes = [outline(57, -dice.randint(0, 9), far, 30), outline(far, 45, far + 20, 70), outline(0, 0, far, 30)]
    shapes += [outline(0, 61, dice.randint(20, 50), 90)]
    for n, name in enumerate(dark):
        floor = dice.randint(1, 3) if n == 2 else 0 if n < 4 else dice.randint(-2, 2)
        areas.append({"name": name, "floor": floor, "shape": shapes[n] if drawn and n < 4 else (), "exit": n == 3})
    links = [{"a": "A", "b": "B", "lock": False}, {"a": "A", "b": "C"}]
    places = [{"at": (57, 8)}, {"path": [(30, 50), (60, 50), (60, dice.randint(52, 68)), (far, 60)], "at": (30, 50)}]
    places += [{"at": (8, 8), "sign": "stairs"}]
    for known, name, place in zip("BCA", dark, places, strict=False):
        ends = dict(zip("ab", dice.sample([known, name], 2), strict=True))
        links.append(ends | {"lock": dice.random() < 0.5, "one_way": dice.random() < 0.5} | (place if drawn else {}))
    links += [{"a": known, "b": dark[3], "secret": True} for known in dice.sample("ABC", dice.randint(0, 3))]
    links += [{"a": dice.choice(dark[:n]), "b": dark[n]} for n in range(3, len(dark))]
    dice.shuffle(links)
    dice.shuffle(areas)
    floors = [picture(dice), {"level": 1, "name": "secret attic"}]
    patrols = [patrol([dark[1]], name="Watch")]
    return rw.Heist(
        name="House", start="A", goal={"kind": "explore"}, areas=areas, links=links, floors=floors, patrols=patrols
    )


def everything_on(board):
    return board.read(), {path.name: path.read_bytes() for path in board.folder.glob("pictures/*")}


def on_air(heist, folder):
    game, board = rw.Game(heist, [WREN, ODO], seed=1), Noticeboard(folder)
    folder.mkdir(exist_ok=True)
    (broadcast := rw.Broadcast(game, board)).stop()
    return game, board, broadcast


def plan_on(board):
    return json.loads(json.loads(board.read())["plan"])


@pytest.mark.parametrize(("drawn", "lossless"), [(True, True), (True, False), (False, True)])
@pytest.mark.parametrize("seed", range(4))
def test_two_sites_that_differ_only_in_what_is_unexplored_send_the_same_bytes(
    seed, drawn, lossless, tmp_path, monkeypatch
):
    if not lossless:
        monkeypatch.setattr(map_images, "_MOST_LOSSLESS_PIXELS", 0)
    dice = Random(seed)
    tables = [on_air(house(dice, drawn), tmp_path / name) for name in "xy"]
    story = [
        [a.Reveal("map")],
        [a.Move(to="B"), a.RefereeTurn()],
        [a.Reveal("area", "C")],
        [a.Reveal("patrol", "Watch")],
    ]
    for actions in [*story, [a.Reveal("area", "A", False)], [a.Reveal("area", "A")]]:
        for game, _, _ in tables:
            game.act(*actions)
        one, other = (everything_on(board) for _, board, _ in tables)
        assert one == other and b"secret0" not in one[0] and b"attic" not in one[0]
    assert len(one[1]) == (3 if drawn else 0) and len(plan_on(tables[0][1])["rooms"]) == 3


def lawn_with(hut, folder, *actions, dice=None):
    """A known lawn and lodge. The hut is unexplored, and with `dice` all of it is painted a colour of its own."""
    image = Image.new("RGB", (560, 400), "green")
    if not dice:
        image.paste("red", (160, 160, 240, 240))
    elif hut and "shape" in hut:
        (left, top), _, (right, bottom), _ = hut["shape"]
        image.paste((255, 0, dice.randrange(256)), (4 * left, 4 * top, 4 * right, 4 * bottom))
    image.save(content := BytesIO(), "PNG")
    areas = [{"name": "Lawn", "shape": outline(0, 0, 100, 100)}, {"name": "Lodge", "shape": outline(100, 70, 140, 100)}]
    areas += [{"name": "Hut", **hut}] if hut else []
    floors = [{"picture": pictures.keep("map", content.getvalue()).id, "box": (0, 0, 140, 100)}]
    table = on_air(rw.Heist(name="H", start="Lawn", goal={"kind": "explore"}, areas=areas, floors=floors), folder)
    table[0].act(a.Reveal("area", "Lodge"), *actions)
    return table


@pytest.mark.parametrize("seed", range(3))
def test_a_nested_or_overlapping_room_changes_no_byte(seed, tmp_path):
    dice = Random(seed)
    x, y, side = dice.randint(5, 50), dice.randint(5, 30), dice.randint(8, 30)
    inside = [outline(x, y, x + side, y + side), outline(100 - side, y, 130, y + side), outline(0, 0, 100, y + side)]
    inside = [{"pin": (x / 140, y / 100)}, *({"shape": shape} for shape in inside)]
    huts = [None, {"shape": outline(105, y, 135, y + side)}, *inside]
    tables = [lawn_with(hut, tmp_path / str(n), dice=dice) for n, hut in enumerate(huts)]
    unrevealed = everything_on(tables[0][1])
    for game, board, _ in tables[2:]:
        game.act(a.Reveal("map"))
        assert everything_on(board) == unrevealed
    for game, _, _ in tables:
        # A hut across the lawn's edge has some of the lawn inside it, too.
        game.act(a.Reveal("map"), *(a.Reveal("plain", room) for room in game.site.areas if room != "Lodge"))
    sent = [everything_on(board) for _, board, _ in tables]
    assert sent == sent[:1] * len(huts) and len(sent[0][1]) == 1


def test_the_referee_is_told_of_an_overlap_and_decides(tmp_path):
    game, board, broadcast = lawn_with({"shape": outline(40, 40, 60, 60)}, tmp_path)
    link = rw.PlayersLink(broadcast)
    assert "Lawn has Hut inside its outline" in link.html
    link.do("plain_and_reveal", rooms=["Lawn"])
    assert len(everything_on(board)[1]) == 1 and "inside its outline" not in link.html
    game.act(a.Reveal("area", "Hut"), a.Reveal("plain", "Lawn", shown=False))
    hut, _, lawn = sorted((np.asarray(Image.open(BytesIO(cut))) for cut in everything_on(board)[1].values()), key=len)
    assert lawn[50, 50].tolist() == pytest.approx([0, 128, 0, 255], abs=4)
    assert hut[40, 40].tolist() == pytest.approx([255, 0, 0, 255], abs=4)
    game.act(a.Reveal("area", "Hut", shown=False))
    assert everything_on(board)[1] == {} and "is held back" in link.html


def test_a_room_traced_over_a_known_wall_leaves_no_notch(tmp_path):
    huts = {str(left): {"shape": outline(left, 20, 130, 40)} for left in (98.5, 110)}
    near, far = (lawn_with(hut, tmp_path / name, a.Reveal("map")) for name, hut in huts.items())
    assert everything_on(near[1]) == everything_on(far[1]) and len(everything_on(near[1])[1]) == 2


def test_a_secret_door_is_a_wall_until_it_is_found(tmp_path):
    game, board, _ = on_air(site("AB", {"AB": {"secret": True}}), tmp_path)
    game.act(a.Reveal("area", "B"))
    assert [door for door in plan_on(board)["doors"] if door["link"]] == []
    game.act(a.MarkLink("A – B", "found"))
    assert [door["secret"] for door in plan_on(board)["doors"] if door["link"] and door.get("main", True)] == [True]


def test_a_visited_room_can_be_covered_and_opens_again_when_it_is_entered(tmp_path):
    game, board, _ = on_air(site("AB"), tmp_path)
    turn(game, a.Move(to="B"))
    game.act(a.Reveal("area", "A", shown=False))
    assert list(plan_on(board)["rooms"]) == ["B"]
    turn(game, a.Move(to="A"))
    assert set(plan_on(board)["rooms"]) == {"A", "B"}


def test_what_was_told_goes_far_back_and_follows_an_undo(tmp_path):
    game, board, _ = on_air(site(), tmp_path)
    for n in range(40):
        game.act(a.Note(f"Line {n}", tell=True), a.Note('plot "public":true'))
    game.undo()
    assert [text for _, text in json.loads(board.read())["told"]][-39:] == [f"Line {n}" for n in range(39)]


def test_a_phone_keeps_its_character_until_the_referee_frees_it(tmp_path):
    game, board, broadcast = on_air(site(), tmp_path)
    game.act(a.Switch(players_act=True))

    def phone(secret, remembered=""):
        (screen := rw.PlayersScreen(board))._stopped.set()
        screen.do("greet", remembered=remembered, phone=secret)
        return screen

    phone("first").do("pick", name="Wren")
    (second := phone("second", "Wren")).do("pick", name="Wren")
    assert "Wren (taken)" in second.html and "Another phone has Wren" in second.html
    assert "Wren (you)" in phone("first", "Wren").html
    rw.PlayersLink(broadcast).do("free", name="Wren")
    assert "Wren (you)" not in phone("first", "Wren").html
    second.do("pick", name="Wren")
    assert "Wren (you)" in second.html


def test_a_player_sees_their_own_last_card_while_the_next_hand_is_played(tmp_path):
    game, board = rw.Game(site(), [WREN, ODO], "d12", dice=lambda key, sides: 2), Noticeboard(tmp_path)
    (broadcast := rw.Broadcast(game, board)).stop()
    turn(game, a.Switch(players_act=True), a.Declare(skill="climb"))
    game.act(a.Choose("hit"), a.Choose("stand"))
    (screen := rw.PlayersScreen(board))._stopped.set()
    screen.do("pick", name="Wren")
    own = screen.html.partition("Odo · ")[0]
    assert "Your hand" in own and own.count("d12 showing 2") == 3 and broadcast.record.hand.who == "Odo"
