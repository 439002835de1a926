"""The editor, as its page's script uses it."""

import json

SCRIPT = {"X-Fragment": "editor"}


def text_of(visitor, path):
    page = visitor.get(f"edit/files/{path}")
    return page.soup.select_one("#file-form textarea").text.removeprefix("\n")


def opened(visitor, path):
    """The fields of the file's page."""
    page = visitor.get(f"edit/files/{path}")
    tags = page.soup.select("#file-form input")
    return {tag["name"]: tag["value"] for tag in tags} | {"text": text_of(visitor, path)}


def retype(visitor, path, old, new, fields=None, **more):
    fields = fields or opened(visitor, path)
    assert old in fields["text"]
    fields = fields | {"text": fields["text"].replace(old, new)} | more
    return visitor.deliver(f"edit/files/{path}", fields, headers=None if "do" in more else SCRIPT)


def asked(visitor, address):
    return json.loads(visitor.get(f"edit/{address}", headers=SCRIPT).data)


def publish_edits(visitor, query=""):
    review = visitor.get(f"edit/review{query}")
    button = review.soup.select_one("[name=confirmed]")
    assert button, review.words
    return review.press(button.text.strip())
