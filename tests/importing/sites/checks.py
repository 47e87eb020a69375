from site_files import as_bytes

import referee_widgets as rw
from referee_widgets.authoring.heist_review import warnings
from referee_widgets.importing.sites.outlines import shape_of
from referee_widgets.rules.engine.site import Site


def playable(heist):
    site = Site(heist, rw.ruleset("odnd"))
    assert site.problems() == warnings(site) == []
    assert heist.goal.kind == "explore"
    assert not any((heist.announcement, *(a.text for a in heist.areas), *(h.description for h in heist.hazards)))
    return heist


def imported(data, **options):
    return playable(rw.import_site(data if isinstance(data, str | bytes) else as_bytes(data), **options))


def area(heist, name):
    return next(each for each in heist.areas if each.name == name)


def link(heist, a, b):
    return next(each for each in heist.links if {each.a, each.b} == {a, b})


def names(heist):
    return {each.name for each in heist.areas}


def square_feet(heist, name):
    return round(shape_of(area(heist, name).shape).area)
