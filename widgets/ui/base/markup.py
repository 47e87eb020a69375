"""The one place where text becomes HTML. Everything is escaped unless a template wrote it."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

UI = Path(__file__).parent.parent
# In a layer, stands for a prefix that is different in each drawing, since ids are shared by the whole page.
OWN_ID = Markup("<id>")
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def _call(event: str, handler: str, arguments: dict[str, Any]) -> Markup:
    return _attribute(event, _as_json([handler, arguments]))


@lru_cache(maxsize=4096)
def _attribute(event: str, call: str) -> Markup:
    return Markup(f'data-{event}="{escape(call)}"')


class Layer(NamedTuple):
    """A large piece of markup that seldom changes. Its `key` changes when it does."""

    key: str
    markup: Markup

    @classmethod
    def of(cls, markup: Markup) -> "Layer":
        key = "p" + sha256(markup.encode()).hexdigest()[:12]
        return cls(key, Markup(str(markup).replace(OWN_ID, key)))


_layers: ContextVar[dict[str, str] | None] = ContextVar("layers", default=None)


@contextmanager
def layers_apart() -> Iterator[dict[str, str]]:
    """Collect the layers that templates use, and leave only a holder for each in their HTML."""
    token = _layers.set(layers := dict[str, str]())
    try:
        yield layers
    finally:
        _layers.reset(token)


def _layer(layer: Layer, holder: str = "g") -> Markup:
    """`holder` is the tag that the page puts it in, with any attributes."""
    if (apart := _layers.get()) is None:
        return layer.markup
    apart[layer.key] = str(layer.markup)
    return Markup(f'<{holder} data-layer="{layer.key}"></{holder.split()[0]}>')


def percent(chance: float, decimals: int = 1) -> str:
    """Never rounded to a certainty that it is not."""
    text, step = f"{chance * 100:.{decimals}f}", 10.0**-decimals
    if 1e-12 < chance < 1 - 1e-12 and float(text) in (0, 100):
        return f"<{step:g}%" if chance < 0.5 else f">{100 - step:g}%"
    return f"{float(text):g}%"


def plotly_script() -> Path:
    """Found without importing plotly, which is slow."""
    spec = find_spec("plotly")
    return Path(spec.origin if spec and spec.origin else "").parent / "package_data" / "plotly.min.js"


@cache
def styles() -> str:
    """Every widget's, after those that all share and before the page's own."""
    sheets = sorted(UI.rglob("*.css"), key=lambda path: (path.parent == UI, path.name != "panel.css", path))
    return "".join(path.read_text("utf-8") for path in sheets)


def scripts() -> str:
    """Every widget's, as one module. `panel.js` is its entry point."""
    return "".join(path.read_text("utf-8") for path in sorted(UI.rglob("*.js")))


class _Compiled(FileSystemBytecodeCache):
    """Every page load is a new process, which would otherwise compile each template again."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        # On a full disk, the page must still be able to say so.
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader([UI, *sorted(UI.glob("[a-z]*/"))]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_Compiled(),
    )
    templates.filters["percent"] = percent
    templates.globals |= {
        "do": lambda handler, /, **arguments: _call("do", handler, arguments),
        "act": lambda kind, /, **arguments: _call("do", "act", {"kind": kind, **arguments}),
        "change": lambda handler, /, **arguments: _call("change", handler, arguments),
        "upload": lambda handler, /, **arguments: _call("upload", handler, arguments),
        "picks": lambda handler, /, **arguments: _call("pick", handler, arguments),
        "layer": _layer,
        # An imported macro sees nothing but its arguments, so one that takes plain values need draw each only once.
        "kept": lru_cache(maxsize=1024, typed=True),
        "styles": lambda: Markup(styles()),
    }
    return templates


def compile_templates() -> None:
    for path in UI.rglob("*.html"):
        _templates().get_template(path.name)


def joined(parts: Iterable[Markup]) -> Markup:
    """Without escaping each again, as Markup's own `join` does."""
    return Markup("".join(parts))


def render(template: str, /, **context: Any) -> Markup:
    return Markup(_templates().get_template(f"{template}.html").render(context))
