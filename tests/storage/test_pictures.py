"""A plan's points, and pictures that are kept once and travel inside exported files."""

import os
import shutil
from io import BytesIO

import pytest
from PIL import Image
from table import DATA, take_in

import referee_widgets as rw
from referee_widgets.rules.model.heist import Area
from referee_widgets.storage import pictures
from referee_widgets.storage.heists import Heists, heist_toml
from referee_widgets.storage.unused_pictures import clear_unused


def png(size=(60, 30), colour="teal"):
    Image.new("RGB", size, colour).save(content := BytesIO(), "PNG")
    return content.getvalue()


@pytest.fixture
def pictured():
    kept = pictures.keep("map.png", png())
    return rw.heist("mill").but(name="Pictured", floors=[{"picture": kept.id, "box": kept.box(120)}])


@pytest.fixture
def another_machine(monkeypatch, tmp_path):
    def go():
        monkeypatch.setenv("REFEREE_DATA_DIR", str(tmp_path / "other"))
        monkeypatch.setattr(pictures, "_opened", {})

    return go


def colour_of(heist):
    return Image.open(BytesIO(pictures.fetch(heist.floor(0).picture))).getpixel((1, 1))


@pytest.mark.parametrize(
    "typed", ["0,0 30,0 30,20.5", "(0, 0), (30, 0), (30, 20.5), (0, 0)", [[0, 0], [30, 0], [30, 20.5]]]
)
def test_an_outline_is_read_as_text_or_as_a_list(typed):
    area = Area.read({"name": "Hall", "shape": typed, "door": "5, 0"})
    assert area.shape == ((0, 0), (30, 0), (30, 20.5)) and area.door == (5, 0)
    assert area.brief() == {"name": "Hall", "shape": "0,0 30,0 30,20.5", "door": "5,0"}


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ("0,0 1", "two numbers"),
        ("0,0 5,5", "three corners"),
        ("0,0 5,0 9,0", "some room"),
        ("0,0 5,x 1,1", "not a number"),
    ],
)
def test_a_bad_outline_names_the_cause(shape, message):
    with pytest.raises(rw.RulesError, match=message):
        Area.read({"name": "Hall", "shape": shape})


def test_a_picture_is_kept_once_and_apart_from_the_text(pictured, data_dir):
    rw.save_heist(pictured)
    rw.save_heist(pictured.but(name="Again"))
    assert pictures.keep("same.png", png()).id == pictured.floor(0).picture and pictured.floor(0).box == (0, 0, 120, 60)
    assert len(list((data_dir / "pictures").iterdir())) == 1


def test_an_exported_heist_has_its_pictures_inside(pictured, another_machine):
    text = "# Mine\n" + heist_toml(pictured)
    another_machine()
    heists = Heists()
    assert take_in(heists, "sent.toml", text.encode()) == pictured and colour_of(pictured) == (0, 128, 128)
    saved = heists.files.find("Pictured").path.read_text()
    assert "# Mine" in saved and "[pictures]" not in saved
    with pytest.raises(rw.RulesError, match="picture in this file is damaged"):
        take_in(heists, "cut.toml", (text[:-10] + "'\n").encode())


def test_an_exported_game_has_its_pictures_inside(pictured, another_machine, tmp_path):
    rw.Game(pictured).export(tmp_path / "game")
    another_machine()
    assert colour_of(rw.Game.load(tmp_path / "game").heist) == (0, 128, 128)


def test_a_game_in_any_folder_keeps_its_pictures_when_the_heist_is_deleted(pictured, another_machine, tmp_path):
    desk = rw.Desk(tmp_path / "own")
    desk.heists.save(pictured)
    desk.start(pictured, rw.ruleset())
    desk.heists.delete("Pictured")
    another_machine()
    assert colour_of(rw.Desk(tmp_path / "own").game.heist) == (0, 128, 128)


def test_an_image_written_into_a_heist_becomes_its_ground_floors_picture(tmp_path):
    heist = pictures.apart(rw.Desk(shutil.copytree(DATA / "formats" / "1", tmp_path / "old")).heists.get("Kept heist"))
    assert Image.open(BytesIO(pictures.fetch(heist.floor(0).picture))).size == (8, 6)
    assert (heist.image, heist.floor(0).box, heist.areas[0].pin) == ("", (0, 0, 160, 120), (0.2, 0.3))


def test_a_picture_is_deleted_only_once_nothing_has_needed_it_for_a_month(pictured, data_dir):
    def with_picture(colour):
        return pictured.but(
            name=colour, floors=[{"picture": pictures.keep("map", png(colour=colour)).id, "box": (0, 0, 9, 9)}]
        )

    def left_after(days):
        for mark in data_dir.glob("pictures/*.unused"):
            os.utime(mark, (then := mark.stat().st_mtime - days * 86400, then))
        clear_unused(data_dir)
        return {name for name, heist in heists.items() if (data_dir / "pictures" / heist.floor(0).picture).exists()}

    desk, heists = rw.Desk(), {name: with_picture(name) for name in ("red", "green", "blue", "pink", "gold")}
    desk.heists.save(heists["red"])
    desk.start(heists["green"], "odnd")
    desk.game.amend(pictured)  # An undo brings green back.
    (data_dir / "heists" / "typo.toml").write_text(f'floors = [{{ picture = "{heists["blue"].floor(0).picture}"')
    assert left_after(0) == left_after(29) == set(heists)
    colour_of(heists["pink"])
    (damaged := data_dir / "games" / "damaged.sqlite").write_bytes(b"not a game" * 20)
    assert left_after(2) == set(heists)
    damaged.unlink()
    assert left_after(0) == set(heists) - {"gold"}
    assert left_after(31) == {"red", "green", "blue"}


@pytest.mark.parametrize("how", ["saved as UTF-16", "filed in a folder", "on a drive that is away"])
def test_a_picture_is_kept_for_a_heist_that_is(how, pictured, data_dir, tmp_path):
    Heists().save(pictured)
    path, picture = next(data_dir.glob("heists/*.toml")), data_dir / "pictures" / pictured.floor(0).picture
    if how == "saved as UTF-16":
        path.write_text(path.read_text("utf-8"), "utf-16")
        assert rw.heist(pictured.name) == pictured
    elif how == "filed in a folder":
        os.renames(path, path.parent / "last year" / path.name)
    else:
        shutil.rmtree(path.parent)
        try:
            path.parent.symlink_to(tmp_path / "away")
        except OSError:
            pytest.skip("This account cannot make links.")
    (mark := pictures.unused_mark(picture)).touch()
    os.utime(mark, (0, 0))
    clear_unused(data_dir)
    assert picture.exists()
