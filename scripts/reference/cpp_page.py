"""The library, from the declarations and /// comments of its headers, as tree-sitter reads them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import tree_sitter_cpp
from markup import link_to, prose, table, verbatim
from tree_sitter import Language, Node, Parser, Query, QueryCursor

OPENING = """\
Every public declaration, header by header. All are in the namespace `gegen`, and
`gegen/gegen.hpp` includes them all. [C++](../cpp.md) shows how to link and call the library."""
CPP = Language(tree_sitter_cpp.language())
NAMES = Query(CPP, "(_ declarator: (identifier) @found)")
BODIES = Query(CPP, "(function_definition [(field_initializer_list) (compound_statement)] @found)")
ERRORS = Query(CPP, "(ERROR) @found")
TYPES = ("struct_specifier", "class_specifier", "enum_specifier")


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def find(query: Query, root: Node) -> list[Node]:
    found = QueryCursor(query).captures(root).get("found", [])
    return sorted(found, key=lambda node: node.start_byte)


@dataclass
class Declaration:
    node: Node
    comment: list[str]

    @property
    def defined_type(self) -> Node | None:
        """Within a class, the grammar takes the definition of a type for a field without a name."""
        node = self.node.child_by_field_name("type") or self.node
        return node if node.type in TYPES else None

    @property
    def name(self) -> str:
        node = self.defined_type or self.node
        if name := node.child_by_field_name("name"):
            return text_of(name)
        return text_of(find(NAMES, node)[0])

    @property
    def signature(self) -> str:
        """As it is written, less the attributes and the body of a function."""
        tails = find(BODIES, self.node)
        end = tails[0].start_byte - self.node.start_byte if tails else None
        text = " ".join((self.node.text or b"")[:end].decode().split())
        return text.replace("[[nodiscard]] ", "").replace("( ", "(").removesuffix(";")


def declarations(scope: Node) -> list[Declaration]:
    """The public ones. A /// comment stands before its declaration, and a ///< comment after."""
    found: list[Declaration] = []
    before: list[str] = []
    is_public = not scope.parent or scope.parent.type != "class_specifier"
    for node in scope.named_children:
        text = text_of(node)
        if node.type == "access_specifier":
            is_public = text == "public"
        elif not is_public:
            continue
        elif text.startswith("///<"):
            found[-1].comment.append(text.removeprefix("///<").strip())
        elif text.startswith("///"):
            before.append(text.removeprefix("///").removeprefix(" "))
        elif node.type != "comment":
            found.append(Declaration(node, before))
            before = []
    return found


def paragraphs(comment: list[str]) -> Iterator[str]:
    """An indented paragraph is a formula."""
    for paragraph in "\n".join(comment).split("\n\n"):
        is_formula = paragraph.startswith(" ")
        yield (
            verbatim(paragraph)
            if is_formula
            else prose(paragraph).replace("\nThrows", "\n\nThrows")
        )


def describe(declared: Declaration, outer: str = "") -> Iterator[str]:
    node = declared.defined_type
    if not node:
        yield from (verbatim(declared.signature), *paragraphs(declared.comment))
        return
    name = outer + declared.name
    body = node.child_by_field_name("body")
    assert body
    head = text_of(node).partition("{")[0].strip()
    yield from (verbatim(head), *paragraphs(declared.comment))
    members = declarations(body)
    rows = [(f"`{m.signature}`", prose(" ".join(m.comment))) for m in members if not m.defined_type]
    yield table(("member", "meaning"), rows)
    for member in members:
        if member.defined_type:
            yield from (f"### {name}::{member.name}", *describe(member, f"{name}::"))


def read(header: Path) -> list[Declaration]:
    """The header's namespaces, with their comments."""
    root = Parser(CPP).parse(header.read_bytes()).root_node
    if errors := find(ERRORS, root):
        raise ValueError(f"{header}:{errors[0].start_point.row + 1} could not be parsed")
    return [found for found in declarations(root) if found.node.type == "namespace_definition"]


def page(folder: Path) -> Iterator[str]:
    index, sections = [], []
    for header in sorted(folder.glob("*.hpp")):
        for namespace in read(header):
            body = namespace.node.child_by_field_name("body")
            assert body
            sections += [f"## {header.name}", *paragraphs(namespace.comment)]
            # The functions come first, as the types are there to serve them.
            found = sorted(declarations(body), key=lambda one: one.node.type != "declaration")
            for name, overloads in groupby(found, lambda one: one.name):
                sections.append(f"### {name}")
                for one in overloads:
                    sections += describe(one)
            names = dict.fromkeys(f"`{one.name}`" for one in found)
            index.append((link_to(header.name), ", ".join(names)))
    yield from ("# Reference: C++", OPENING, table(("header", "declares"), index), *sections)
