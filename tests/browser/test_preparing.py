"""A house with odd doors, guards and things is built in the served page."""

from playwright.sync_api import expect
from served import choose, click, fill, tick, until

import referee_widgets as rw

NOTES = (
    "The cook is in on it.\n\n" + "She has the night off, and has left the fire banked and the dog unfed. " * 8 + "So."
)


def test_a_house_with_every_feature_is_built_and_played(page):
    click(page, "Prepare")
    click(page, "New")
    fill(page, "Name", "The Grange", then="Enter")
    page.get_by_label("Add areas").fill("Yard > Hall > Study, Yard > Cellar > Study, Hall > Cellar")
    click(page, "Add")
    click(page, "Text and notes of Hall")
    fill(page, "Read aloud in Hall", "A clock ticks.")
    fill(page, "Notes on Hall", NOTES)
    until(lambda: page.get_by_label("Notes on Hall").evaluate("box => box.scrollHeight <= box.clientHeight + 1"))

    click(page, "Links")
    for mark in (
        "Hall – Study is locked",
        "Cellar – Study is secret",
        "Hall – Cellar is one-way",
        "Yard – Cellar is barred",
    ):
        tick(page, mark)
    click(page, "Make a key to Hall – Study")
    click(page, "Swap the ends of Yard – Cellar")
    expect(page.locator(".page")).to_contain_text("Barred on the Cellar side")

    click(page, "Patrols")
    fill(page, "New patrol", "Dog", then="Enter")
    tick(page, "Asleep")
    fill(page, "New patrol", "Porter", then="Enter")
    choose(page, "Post", "Hall")
    choose(page, "Notices on", "3")
    choose(page, "Ambushed on", "1")
    fill(page, "New monster", "Rats")
    fill(page, "How many", "2d4", then="Enter")

    click(page, "Hazards")
    click(page, "Add")
    choose(page, "Listening", "no")

    click(page, "Things")
    fill(page, "New thing", "Ham", then="Enter")
    choose(page, "Dropped, it lures", "Dog")
    fill(page, "New thing", "Livery", then="Enter")
    choose(page, "Lies in", "Cellar")
    tick(page, "Hidden")
    fill(page, "Value", "1,200 gp")
    choose(page, "Carried, it fools", "Porter")
    choose(page, "Carried, it helps with", "move_silently")
    fill(page, "By, in %", "+10%")

    click(page, "Goal")
    choose(page, "Kind of goal", "explore")
    fill(page, "Deadline, in rounds", "12")

    house = rw.heist("The Grange").brief()
    assert house["areas"][1] == {"name": "Hall", "text": "A clock ticks.", "notes": NOTES}
    assert house["links"][1:] == [
        {"a": "Hall", "b": "Study", "lock": True, "key": "Study key"},
        {"a": "Cellar", "b": "Yard", "barred": True},
        {"a": "Cellar", "b": "Study", "secret": True},
        {"a": "Hall", "b": "Cellar", "one_way": True},
    ]
    assert house["patrols"] == [
        {"name": "Dog", "route": ["Yard"], "asleep": True},
        {"name": "Porter", "route": ["Hall"], "notices": 3, "ambush": 1},
    ]
    livery = {"hidden": True, "value": 1200, "skill": "move_silently", "percent": 10, "fools": "Porter"}
    assert house["things"] == [
        {"name": "Study key", "area": "Hall"},
        {"name": "Ham", "area": "Yard", "lures": "Dog"},
        {"name": "Livery", "area": "Cellar"} | livery,
    ]
    assert (house["wandering"], house["hazards"][0]["audible"]) == ([{"name": "Rats", "number": "2d4"}], False)
    click(page, "Play it")
    played = rw.Desk().game.heist
    assert (played.name, played.goal.kind, played.deadline) == ("The Grange", "explore", 12)
