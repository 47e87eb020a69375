"""The check on paths. These are only ever strings: none goes to a server or a file system."""

from pathlib import PureWindowsPath
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee_widgets.server.gate import is_plain


@pytest.mark.parametrize(
    "rest",
    [
        r"\\host\share\a.js",
        "%5C%5Chost%5Cshare",
        "//host/share",
        "/host/share",
        "%2F%2Fhost/share",
        "%255C%255Chost",
        "C:/a.js",
        "c%3Aa.js",
        "../a.js",
        "a/%2e%2e/b",
        "a.js%00",
        "a.js%0A",
        "a/..%20/b",
        "%EF%BC%BC%EF%BC%BChost",
    ],
)
def test_shares_drives_and_parents_are_refused(rest):
    assert not any(
        is_plain(f"/voila/{folder}/{rest}") for folder in ("static", "labextensions", "templates/lab/static")
    )


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/voila/static/2829.voila.js",
        "/voila/labextensions/%40jupyter-widgets/jupyterlab-manager/static/remoteEntry.9077.js",
        "/api/kernels/0b5e-41/channels",
    ],
)
def test_what_the_page_asks_for_passes(path):
    assert is_plain(path)


@given(
    st.lists(st.sampled_from(["a", "b.js", "/", "\\", "%5c", "%2F", ".", "..", ":", "%2e", " "]), max_size=5).map(
        "".join
    )
)
def test_whatever_passes_stays_inside_its_folder_on_windows(rest):
    if is_plain(f"/voila/static/{rest}"):
        path = PureWindowsPath(unquote(rest))
        assert not path.anchor and ".." not in path.parts
