"""What no reply may hold, whoever asked for it."""

import re

from .table import ADA, HER_STAFF

_LIVE_MARKUP = re.compile(r"<x-\w+")
# An attribute's quote that got through would be followed by what `world.markup` puts next.
_LIVE_QUOTE = re.compile(r"""(?:'(?:&#34;|&quot;)|")&gt;&lt;/textarea""")
_ADAS_OWN = re.compile(rb"Sample Ada|x-(?:answer|code|print|exception|value|comment|reason|excuse)")
_INLINE = re.compile(r"<style\b|<script\b(?![^>]*\bsrc=)|<[^<>]*\s(?:style|on[a-z]+)=")


def breaches(reply, who):
    found = []
    if who not in ADA | HER_STAFF:
        found += _ADAS_OWN.findall(reply.data)
    if reply.headers["X-Content-Type-Options"] != "nosniff":
        found.append("a type that may be sniffed")
    policy = reply.headers.get("Content-Security-Policy", "")
    if reply.mimetype == "text/html" and "sandbox" not in policy:
        if "default-src 'none'; script-src 'self';" not in policy or "unsafe" in policy:
            found.append(policy)
        if reply.headers["Cache-Control"] != "no-store":
            found.append("a page that may be cached")
        for pattern in (_LIVE_MARKUP, _LIVE_QUOTE, _INLINE):
            found += pattern.findall(reply.data.decode())
    for cookie in reply.headers.getlist("Set-Cookie"):
        if "HttpOnly" not in cookie or "SameSite" not in cookie:
            found.append(cookie)
    return found
