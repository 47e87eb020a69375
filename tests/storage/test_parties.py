import pytest

import referee_widgets as rw
from referee_widgets.storage.parties import PartyFile


def test_a_mistake_in_the_party_says_whose_it_is(tmp_path):
    (tmp_path / "party.toml").write_text('characters = [{ name = "Wren" }, { name = "Odo", level = "x" }]')
    with pytest.raises(rw.RulesError, match=r"characters › no\. 2 › level: “x” is not a whole number"):
        PartyFile(tmp_path).read()
