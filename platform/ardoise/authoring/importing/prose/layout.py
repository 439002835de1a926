"""Cuts cleaned HTML into blocks, without the stray spaces and breaks that editors leave."""

import re
from collections.abc import Iterator
from itertools import groupby

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement

from ardoise.authoring.importing.prose import tags


def blocks(soup: BeautifulSoup) -> list[Tag]:
    for listing in soup.find_all("pre"):
        _flatten(listing)
    soup.smooth()
    for text in soup.find_all(string=True):
        if not text.find_parent("pre"):
            text.replace_with(re.sub(r"[ \t\r\n]+", " ", str(text)))
    found = list(_blocks_in(soup, soup))
    for block in found:
        for tag in (*reversed(block.find_all(tags.BLOCKS)), block):
            if tag.name != "pre":
                _trim(tag)
    return [block for block in found if block.contents or block.name == "hr"]


def _flatten(listing: Tag) -> None:
    for line_end in listing.find_all(("br", "p", "div")):
        line_end.insert_after("\n")
    for image in reversed(listing.find_all("img")):
        listing.insert_after(image)
    lines = listing.get_text().replace("\xa0", " ").expandtabs(4).split("\n")
    listing.string = "\n".join(line.rstrip() for line in lines).strip("\n")


def _is_block(node: PageElement) -> bool:
    return isinstance(node, Tag) and node.name in tags.BLOCKS


def _blocks_in(parent: Tag, soup: BeautifulSoup) -> Iterator[Tag]:
    for is_block, run in groupby(list(parent.children), _is_block):
        if not is_block:
            paragraph = soup.new_tag("p")
            paragraph.extend(list(run))
            yield paragraph
            continue
        for tag in run:
            assert isinstance(tag, Tag)
            yield from _blocks_in(tag, soup) if tag.name in ("div", "p") else [tag]


def _trim(block: Tag) -> None:
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while block.contents and _is_filler(block.contents[end]):
            block.contents[end].extract()
        if block.contents and isinstance(text := block.contents[end], NavigableString):
            text.replace_with(strip(text, " "))


def _is_filler(node: PageElement) -> bool:
    if isinstance(node, Tag):
        return node.name == "br" or (node.name in ("p", "div") and not node.contents)
    return not node.get_text().strip()
