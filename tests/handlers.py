"""Call a widget's handlers as the page does: by name, or through a control that is on show."""

import html
import json

from bs4 import BeautifulSoup


def do(panel, handler, /, **arguments):
    answer = panel.do(handler, **arguments)
    assert not (panel.notice and panel.notice.bad), panel.notice.text
    assert "Something went wrong" not in panel.html
    return answer


def refused(panel, handler, /, **arguments):
    panel.do(handler, **arguments)
    assert panel.notice.bad and html.escape(panel.notice.text[:20], quote=False).split("'")[0] in panel.html
    assert "Something went wrong" not in panel.notice.text
    return panel.notice.text


def page(panel):
    return BeautifulSoup(panel.html, "html.parser")


def controls(panel, event, handler, /, **which):
    """Those on show and enabled that call `handler` with these arguments, each with all that it sends."""
    calls = [
        (each, *json.loads(each[f"data-{event}"])) for each in page(panel).select(f"[data-{event}]:not([disabled])")
    ]
    return [(each, fixed) for each, name, fixed in calls if name == handler and which.items() <= fixed.items()]


def _control(panel, event, handler, which):
    found = controls(panel, event, handler, **which)
    assert found, f"No control calls {handler} with {which}, among {controls(panel, event, handler)}"
    return min(found, key=lambda each: len(each[1]))


def _value(field, typed=None):
    if field.name == "select":
        offered = [option["value"] for option in field.select("option[selected]") + field.select("option")]
        assert typed is None or typed in offered, f"{typed} is not among {offered}"
        return offered[0] if typed is None else typed
    if typed is not None:
        return typed
    return field.has_attr("checked") if field.get("type") == "checkbox" else field.get("value", field.text)


def click(panel, handler, typed=None, /, **which):
    """Press a button. In a form, the fields go along as they stand, but for what is `typed` in them."""
    button, fixed = _control(panel, "do", handler, which)
    form = button if button.name == "form" else button.get("type") != "button" and button.find_parent("form")
    fields, typed = {field["name"]: field for field in form.select("[name]")} if form else {}, typed or {}
    assert typed.keys() <= fields.keys(), f"The form has only {list(fields)}"
    return do(panel, handler, **{name: _value(field, typed.get(name)) for name, field in fields.items()} | fixed)


def change(panel, handler, value, /, **which):
    field, fixed = _control(panel, "change", handler, which)
    return do(panel, handler, value=_value(field, value), **fixed)


def upload(panel, handler, name, content, /, **which):
    return do(panel, handler, name=name, content=content, **_control(panel, "upload", handler, which)[1])
