"""The widgets' stylesheet as Safari before 17.5 can read it: with no nesting, light-dark() or color-mix()."""

import re
from collections.abc import Callable

# A variable that is `initial` gives way to its fallback, and one that is a space gives nothing.
_THEMES = ':root { --if-light: initial; --if-dark: ; } [data-rw-theme="dark"] { --if-light: ; --if-dark: initial; }'
_PIECE = re.compile(r"""((?:"[^"]*"|'[^']*'|[^{};"'])*)([{};])""")


def plain_styles(css: str) -> str:
    flat = _unnested(re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL))
    return f"{_THEMES}\n{_rewritten(_rewritten(flat, 'color-mix', _mixed), 'light-dark', _themed)}"


def _themed(light: str, dark: str) -> str:
    return f"var(--if-light, {light}) var(--if-dark, {dark})"


def _mixed(_space: str, tint: str, _ground: str) -> str:
    """Mostly the tint is the tint. A little of it is a grey veil, which suits a light page and a dark one."""
    colour, share = re.findall(r"(.+?)(?: ([\d.]+)%)?$", tint)[0]
    return str(colour) if float(share or 50) >= 50 else f"rgb(128 128 128 / {2 * float(share):g}%)"


def _listed(text: str) -> tuple[list[str], str]:
    """The items of a list with commas, and what follows the bracket that closes it."""
    items, start, depth = [], 0, 0
    for at, letter in enumerate(f"{text})"):
        if letter in ",)" and not depth:
            items.append(text[start:at].strip())
            start = at + 1
            if letter == ")":
                break
        depth += {"(": 1, ")": -1}.get(letter, 0)
    return items, text[start:]


def _rewritten(css: str, function: str, write: Callable[..., str]) -> str:
    while f"{function}(" in css:
        before, _, call = css.rpartition(f"{function}(")
        arguments, after = _listed(call)
        css = before + write(*arguments) + after
    return css


def _unnested(css: str) -> str:
    rules: list[str] = []
    heads: list[str] = []
    declarations: list[str] = []
    for text, mark in _PIECE.findall(css):
        if mark != "{" and text.strip():
            declarations.append(text.strip())
        if mark != ";" and declarations:
            rules.append(_rule(heads, "; ".join(declarations)))
            declarations = []
        if mark == "{":
            heads.append(text.strip())
        elif mark == "}":
            heads.pop()
    return "\n".join(rules)


def _rule(heads: list[str], declarations: str) -> str:
    selector = ""
    for head in (head for head in heads if not head.startswith("@")):
        parts = (part if "&" in part else f"& {part}" for part in _listed(head)[0])
        selector = ", ".join(parts).replace("&", f":is({selector})") if selector else head
    rule = f"{selector} {{ {declarations} }}" if selector else declarations
    for head in reversed(heads):
        if head.startswith("@"):
            rule = f"{head} {{ {rule} }}"
    return rule
