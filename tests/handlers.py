"""Call a widget's handlers as the page does."""

import html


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
