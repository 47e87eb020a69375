"""The manual's examples run, and what it points at exists."""

import re
from pathlib import Path

import pytest
from PIL import Image

import referee_widgets as rw

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def test_the_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("notebooks.md", "python")), names := {})
    assert rw.ruleset("Limit 26") == names["house"]


def test_the_example_heist_and_house_rule_play_together(tmp_path):
    for page in ("heists.md", "house-rules.md"):
        (tmp_path / f"{page}.toml").write_text(blocks(page, "toml")[0], "utf-8")
    rules = rw.ruleset(tmp_path / "house-rules.md.toml")
    assert rules.traps.percentile and "pick_pockets" not in rules.skills
    assert rw.simulate(rw.heist(tmp_path / "heists.md.toml"), rw.sample_party(), rules, runs=20)["won"].any()


def test_the_example_plan_and_its_picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lodge.toml").write_text(blocks("maps.md", "toml")[0], "utf-8")
    Image.new("RGB", (160, 80)).save("lodge.png")
    exec(blocks("maps.md", "python")[0], names := {"rw": rw})
    assert rw.Game(names["lodge"]).heist.floor(0).box == (0, 0, 80, 40)


def test_every_ruling_in_the_rules_tab_is_in_the_manual():
    page, rules = (ROOT / "docs/rulings.md").read_text("utf-8"), rw.ruleset()
    sections = {key: getattr(rules, key) for key in rules.data() if hasattr(getattr(rules, key), "but")}
    rulings = {
        f"{key}.{name}"
        for key, part in sections.items()
        for name, field in type(part).model_fields.items()
        if field.json_schema_extra
    }
    named = set(re.findall(r"`(\w+\.\w+)`", page))
    assert {key for key in rulings - named if not key.startswith("defaults")} == set()
    assert all(hasattr(sections[key.split(".")[0]], key.split(".")[1]) for key in named)


@pytest.mark.parametrize("page", ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))])
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)(.*?)\)", (ROOT / page).read_text("utf-8"))
    for name, _, anchor in (link.partition("#") for link in links):
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_dice_page():
    exec(blocks("dice.md", "python")[0], {})
    page = (ROOT / "docs/dice.md").read_text("utf-8")
    notation, refused = page.partition("## Any dice")[0].split("| Refused |")
    for typed, echo in re.findall(r"(?m)^\| `(.*?)` \| `(.*?)`", notation):
        assert rw.dice_odds(typed).attrs["dice"] == echo
    for typed in re.findall(r"(?m)^\| `(.*?)`", refused):
        with pytest.raises(rw.RulesError):
            rw.dice_odds(typed)


def test_the_importing_examples():
    exec(blocks("importing.md", "python")[0], {})
    notes = (ROOT / "docs/importing.md").read_text("utf-8").split("````")[1].removeprefix("markdown")
    assert [area.name for area in rw.import_site(notes).areas] == ["Entrance", "Guard room", "Strongroom"]
