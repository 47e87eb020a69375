"""A house rule never changes or breaks behind its owner's back."""

import random
from contextlib import suppress

import pytest

import referee_widgets as rw
from referee_widgets.authoring import ruleset_edits as edits
from referee_widgets.storage.rulesets import Rulesets


def without(rules, key):
    return rules.but(skills={k: skill for k, skill in rules.skills.items() if k != key})


@pytest.fixture
def shelf():
    shelf = Rulesets()
    shelf.save(parent := rw.ruleset("cards").variant("Parent"))
    shelf.save(parent.variant("Child", skills={"climb": {"values": [7]}, "hear_noise": {"needs_gloom": True}}))
    return shelf


def test_a_skill_that_the_child_edited_outlives_its_removal_and_the_parent(shelf):
    before = shelf.get("Child")
    for key in ("climb", "hear_noise", "open_locks"):
        shelf.save(without(shelf.get("Parent"), key), "Parent")
    assert shelf.get("Child") == without(before, "open_locks")
    shelf.delete("Parent")
    assert shelf.get("Child") == without(before, "open_locks").but(extends="cards")


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_target_never_becomes_a_percentage(shelf, by_hand):
    if by_hand:
        with shelf.files.locate("Parent").path.open("a") as file:
            file.write('\n[skills.climb]\nmechanic = "percent"\nvalues = [87]\n')
    else:
        shelf.save(edits.with_skill(shelf.get("Parent"), "climb", mechanic="percent", values=[87]), "Parent")
    assert (shelf.get("Child").skills["climb"].mechanic, shelf.get("Child").column("climb")) == ("cards", (7,))


def edited(rules, dice):
    key, trap = dice.choice(list(rules.skills)[:3]), dice.choice(["pit", "missile", "log"])
    table, name = rules.traps.table, dice.choice(["Swim", "Read"])
    new_skill = {"name": name, "mechanic": dice.choice(["percent", "d12"]), "values": [5]}
    with suppress(rw.RulesError, KeyError):
        return dice.choice(
            [
                lambda: without(rules, key),
                lambda: rules.but(skills=rules.skills | {dice.choice(["swim", "read"]): new_skill}),
                lambda: edits.with_skill(rules, key, name=name),
                lambda: edits.with_skill(rules, key, values=[dice.choice([3, 7, 20, 90])]),
                lambda: edits.with_skill(rules, key, mechanic="percent", values=[], base=dice.randint(1, 50)),
                lambda: edits.with_skill(rules, key, mechanic=dice.choice(["cards", "x_in_n"]), values=[2], sides=8),
                lambda: edits.with_skill(rules, key, mechanic="d12"),
                lambda: edits.with_skill(rules, key, most=dice.randint(60, 99)),
                lambda: edits.with_skill(rules, key, needs_gloom=not rules.skills[key].needs_gloom),
                lambda: edits.with_traps(rules, {k: row for k, row in table.items() if k != trap}),
                lambda: edits.with_traps(rules, table | {trap: {"name": trap, "strength": dice.randint(1, 9)}}),
                lambda: edits.with_traps(rules, table | {trap: table[trap].but(strength=None, holds=True)}),
                lambda: edits.with_setting(rules, "hazards", dice.choice(["least", "most"]), dice.randint(0, 9)),
            ]
        )()
    return rules


@pytest.mark.parametrize("seed", range(12))
def test_no_edit_to_a_parent_breaks_a_descendant_or_changes_what_its_numbers_mean(shelf, seed):
    dice, line = random.Random(seed), ["Parent", "Child", "Grandchild"]
    shelf.save(shelf.get("Child").variant("Grandchild"))
    (shelf.files.folder / "borrower.toml").write_text('skills = "Parent"\nremove = ["skills.climb"]\nhazards.least = 3')
    for _ in range(30):
        name, (before, _) = dice.choice(line), shelf.all()
        said = {child: shelf.files.locate(child).data.get("skills", {}) for child in line[line.index(name) + 1 :]}
        shelf.save(rules := edited(before[name], dice), name)
        after, problems = shelf.all()
        assert (problems, after[name]) == ([], rules)
        for child, rows in said.items():
            for key in (key for key, row in rows.items() if row.get("values") and key in before[child].skills):
                old, new = before[child].skills[key], after[child].skills[key]
                assert (new.how, new.values) == (old.how, old.values)
