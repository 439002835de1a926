"""Reading tree-sitter's nodes, any of which broken code may lack."""

from tree_sitter import Node

COMMENTS = ("comment", "marginalia")


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def parts(node: Node | None) -> list[Node]:
    """Without punctuation or comments."""
    skipped = (*COMMENTS, "line_continuation")
    return [part for part in node.named_children if part.type not in skipped] if node else []


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
