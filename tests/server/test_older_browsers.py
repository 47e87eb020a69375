"""The stylesheet for browsers that lack nesting and the newer colour functions."""

import re

from referee_widgets.server.older_browsers import plain_styles
from referee_widgets.ui.base.markup import styles


def test_nested_rules_are_written_out_in_order():
    css = """.a, .b { top: 0; /* } */ p, &.c:is(i, b) { content: "};"; @media (width > 1px) { left: 0 } } }
    @keyframes k { from { top: 0; } }"""
    assert plain_styles(css).splitlines()[1:] == [
        ".a, .b { top: 0 }",
        ':is(.a, .b) p, :is(.a, .b).c:is(i, b) { content: "};" }',
        "@media (width > 1px) { :is(.a, .b) p, :is(.a, .b).c:is(i, b) { left: 0 } }",
        "@keyframes k { from { top: 0 } }",
    ]


def test_none_of_the_newer_syntax_is_left_in_ours():
    assert not re.findall(r"light-dark\(|color-mix\(|&|oklch\(|\(from ", plain_styles(styles()))
