"""Tells an HTML tag from a `<` that is only text, as in `a<b` or `List<int>`."""

import re

KEPT = frozenset(
    "a abbr b blockquote br caption cite code dd del details div dl dt em figcaption figure h1 h2 "
    "h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small span strong sub summary sup "
    "table tbody td tfoot th thead tr u ul var".split()
)
RENAMED = {"b": "strong", "i": "em", "tt": "code", "strike": "del", "s": "del", "font": "span"}
RENAMED |= dict.fromkeys("address article aside center footer header section".split(), "div")
ACTIVE = frozenset(
    "applet audio button canvas embed form iframe input object script select svg textarea "
    "video".split()
)
BLOCKS = frozenset(
    "blockquote caption dd details div dl dt figcaption figure h1 h2 h3 h4 h5 h6 hr li ol p pre "
    "summary table tbody td tfoot th thead tr ul".split()
)
_OTHERS = frozenset("base body col colgroup html link meta source style track wbr".split())
_KNOWN = KEPT | RENAMED.keys() | ACTIVE | _OTHERS

TAG = re.compile(r"""</?([a-zA-Z][\w:-]*+)((?:[\s/](?>(?:=\s*"[^"]*+"|=\s*'[^']*+'|[^<>])*))?)>""")
_TAG_OR_SIGN = re.compile(rf"{TAG.pattern}|<(?![!?])")


def with_text_escaped(source: str) -> str:
    closed = {name.lower() for name in re.findall(r"</([\w:-]+)", source)}

    def escaped(found: re.Match[str]) -> str:
        name, attributes = (found[1] or "").lower(), (found[2] or "").strip(" \n/")
        is_element = name in _KNOWN or name in closed or ":" in name
        # A lone `<script>` is a word in a question about HTML, and would swallow what follows.
        is_well_formed = name in closed or "=" in attributes or not (attributes or name in ACTIVE)
        return found[0] if is_element and is_well_formed else found[0].replace("<", "&lt;")

    return _TAG_OR_SIGN.sub(escaped, source) if "<" in source else source
