"""Seeded random programs, built from the rules in grammar.py."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from random import Random

from grammar import BRANCHES, CHOICES, LEAVES, LISTS, MAPS, SPLATS, VALUES
from program import CALLS, CHILD, NETWORK, REMOTE, ROOT, TFVARS, Definition, Piece, Probe, call_opening

NASTY_SHARE = 0.12
# This many expressions share their definitions, so that one value is put to several uses.
PROBES_THAT_SHARE = 10
# In a program with two roots, this share of the new definitions are outputs of the other root.
REMOTE_SHARE = 0.6
LONGEST_CHAIN = 3

HOLE = re.compile(r"<([@=]?)([a-z_]+)>")
BARE_NUMBER = re.compile(r"^[\[{].*(?<=[\[ ])-?\d")
OPERATORS = [("?",), ("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%")]
UNARY, TERM = len(OPERATORS), len(OPERATORS) + 1


@dataclass(frozen=True)
class Rule:
    text: str
    weight: float
    nasty: bool


@cache
def parse(rule: str) -> Rule:
    found = re.match(r"(!|[\d.]+)\| ", rule)
    if not found:
        return Rule(rule, 1, nasty=False)
    return Rule(rule[found.end() :], 1 if found[1] == "!" else float(found[1]), nasty=found[1] == "!")


@cache
def precedence(rule: str) -> int:
    """How tightly the loosest operator outside all brackets and quotes binds."""
    if rule.startswith('"') and rule.endswith('"'):
        return TERM
    outside, replaced = rule, 1
    while replaced:
        outside, replaced = re.subn(r'"[^"]*"|\([^()]*\)', "", outside)
    levels = (level for level, operators in enumerate(OPERATORS) if any(word in operators for word in outside.split()))
    return next(levels, UNARY if rule[0] in "-!" else TERM)


def needed_precedence(rule: str, hole: re.Match[str]) -> int:
    """How tightly the expression in `hole` must bind to go without parentheses."""
    before, after = rule[: hole.start()], rule[hole.end() :]
    if before.endswith(("-", "!")):
        return TERM
    left, right = before.split(" ")[-2:][0], after.split(" ")[:2][-1]
    needed = 0
    for level, operators in enumerate(OPERATORS):
        if before.endswith(" ") and left in operators:
            needed = max(needed, level + 1)
        if after.startswith(" ") and right in operators:
            needed = max(needed, level, 1)
    return needed


@dataclass
class Context:
    """Where the text that is being generated will stand."""

    file: str
    # How many more definitions may lie between it and a constant; below zero, it is a constant.
    chain: int
    counted: bool = False
    # A default or a variable file, where nested lists are not spliced.
    plain: bool = False
    reads: list[Definition] = field(default_factory=list)

    def allows(self, rule: str) -> bool:
        # The second root is applied without a provider.
        if self.file == NETWORK and any(hole[2] in SPLATS for hole in HOLE.finditer(rule)):
            return False
        if "count.index" in rule:
            return self.counted
        if rule.startswith('[["a", "b"]'):
            return self.plain
        return self.chain >= 0 or all(hole[1] == "=" for hole in HOLE.finditer(rule))


class Generator:
    def __init__(self, seed: str, nasty_share: float = NASTY_SHARE) -> None:
        self.random = Random(seed)
        self.nasty_share = nasty_share
        self.two_roots = False
        self.numbers = itertools.count(1)
        self.known: dict[tuple[str, str], list[tuple[str, Definition]]] = defaultdict(list)

    def probes(self, count: int, two_roots: bool = False) -> list[Probe]:
        """The expressions of one program. Terraform's time grows with the resources, so there are few."""
        self.two_roots = two_roots
        resources: dict[tuple[str, bool], str] = defaultdict(lambda: self.name("r"))
        probes: list[Probe] = []
        while len(probes) < count:
            self.known.clear()
            file = CHILD if self.chance(0.25) else ROOT
            counted = self.chance(0.2)
            for _ in range(PROBES_THAT_SHARE):
                context = Context(file, LONGEST_CHAIN, counted)
                text = self.value("probe", context, depth=self.random.choice([1, 1, 2, 2, 3]))
                probes.append(Probe(self.name("e"), text, file, resources[file, counted], counted, context.reads))
        return probes[:count]

    def name(self, letter: str) -> str:
        return f"{letter}{next(self.numbers)}"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, rules: list[str], context: Context) -> str:
        allowed = [rule for rule in map(parse, rules) if context.allows(rule.text)]
        nasty = self.chance(self.nasty_share)
        wanted = [rule for rule in allowed if rule.nasty == nasty] or allowed
        return self.random.choices(wanted, [rule.weight for rule in wanted])[0].text

    def fill(self, rule: str, context: Context, depth: int) -> str:
        def replacement(hole: re.Match[str]) -> str:
            mark, sort = hole.groups()
            if mark == "@":
                return self.reference(sort, context)
            if mark == "=":
                return self.value(sort, context, depth)
            text, level = self.expression(sort, context, depth)
            needless = level < UNARY and self.chance(0.15)
            return f"({text})" if needless or level < needed_precedence(rule, hole) else text

        return HOLE.sub(replacement, rule)

    def value(self, sort: str, context: Context, depth: int = 1) -> str:
        return self.fill(self.pick(VALUES[sort], context), context, depth)

    def expression(self, sort: str, context: Context, depth: int) -> tuple[str, int]:
        """An expression and its precedence."""
        if sort in CHOICES:
            rule = self.pick(CHOICES[sort], context)
        elif depth > 0 and self.chance(0.85):
            rule = self.pick(BRANCHES[sort], context)
            depth -= self.random.choice([1, 1, 2])
        else:
            rule = self.pick(LEAVES[sort], context)
        if (alias := HOLE.fullmatch(rule)) and not alias[1]:
            return self.expression(alias[2], context, depth)
        return self.fill(rule, context, depth), precedence(rule)

    def reference(self, sort: str, context: Context) -> str:
        known = self.known[context.file, sort]
        if known and self.chance(0.6):
            reference, definition = self.random.choice(known)
        else:
            if sort in SPLATS:
                kinds, weights = [self.data_source], [1]
            elif context.file == NETWORK:
                kinds, weights = [self.root_variable, self.local], [6, 4]
            elif self.two_roots and self.chance(REMOTE_SHARE):
                kinds, weights = [self.remote_output], [1]
            elif context.file == ROOT:
                kinds, weights = [self.root_variable, self.local, self.output], [5, 3, 2]
            else:
                kinds, weights = [self.child_variable, self.local], [7, 3]
            reference, definition = self.random.choices(kinds, weights)[0](sort, context)
            known.append((reference, definition))
        context.reads.append(definition)
        return reference

    def inner(self, sort: str, file: str, outer: Context) -> tuple[str, list[Definition]]:
        """The value of a definition that `outer` reads, and what that reads in turn."""
        context = Context(file, outer.chain - 2 if self.chance(0.5) else outer.chain - 1)
        # Written out, a list of lists would be spliced into one.
        if sort == "lists" and context.chain < 0:
            return '"${list(list("a", "b"), list("c"))}"', []
        return self.value(sort, context, depth=self.random.choice([0, 1, 1])), context.reads

    def constant(self, sort: str) -> str:
        return self.value(sort, Context(ROOT, chain=-1, plain=True))

    def declaration(self, file: str, name: str, sort: str, default: str | None) -> Piece:
        kind = "list" if sort in LISTS else "map" if sort in MAPS else "string"
        typed = self.chance(0.4) or (default is None and kind != "string")
        body = f'  type = "{kind}"\n' if typed else ""
        body += f"  default = {default}\n" if default else ""
        return Piece(file, "", f'variable "{name}" {{\n{body}}}\n' if body else f'variable "{name}" {{}}\n')

    def root_variable(self, sort: str, outer: Context) -> tuple[str, Definition]:
        name = self.name("v")
        default = self.constant(sort) if self.chance(0.8) else None
        pieces = [self.declaration(outer.file, name, sort, default)]
        if default is None or self.chance(0.2):
            merged = sort == "map" and default is not None and self.chance(0.6)
            text = self.constant("partial_map" if merged else sort)
            pieces.append(Piece(TFVARS[outer.file], "", f"{name} = {text}\n"))
        return f"var.{name}", Definition(name, pieces, [])

    def child_variable(self, sort: str, outer: Context) -> tuple[str, Definition]:
        name = self.name("v")
        default = self.constant(sort) if self.chance(0.5) else None
        definition = Definition(name, [self.declaration(CHILD, name, sort, default)], [])
        for call in CALLS:
            if default is None or self.chance(0.5):
                text, reads = self.inner(sort, ROOT, outer)
                if sort == "map" and text.startswith('"') and self.chance(self.nasty_share):
                    text = f"[{text}]"
                definition.pieces.append(Piece(ROOT, call_opening(call), f"  {name} = {text}\n"))
                definition.reads += reads
        return f"var.{name}", definition

    def local(self, sort: str, outer: Context) -> tuple[str, Definition]:
        name = self.name("l")
        text, reads = self.inner(sort, outer.file, outer)
        return f"local.{name}", Definition(name, [Piece(outer.file, "locals {\n", f"  {name} = {text}\n")], reads)

    def data_source(self, sort: str, outer: Context) -> tuple[str, Definition]:
        """Unlike a resource's attributes, these are known in a first plan."""
        name = self.name("d")
        context = Context(outer.file, chain=0)
        count = self.fill(self.pick(SPLATS[sort], context), context, depth=0)
        body = f'  count = {count}\n\n  has_computed_default = "{name}-${{count.index}}"\n'
        piece = Piece(outer.file, "", f'data "null_data_source" "{name}" {{\n{body}}}\n')
        return f"data.null_data_source.{name}.*.has_computed_default", Definition(name, [piece], context.reads)

    def output(self, sort: str, outer: Context) -> tuple[str, Definition]:
        name = self.name("o")
        text, reads = self.inner(sort, CHILD, outer)
        return f"module.{self.random.choice(CALLS)}.{name}", Definition(name, [output_block(CHILD, name, text)], reads)

    def remote_output(self, sort: str, outer: Context) -> tuple[str, Definition]:
        name = self.name("o")
        text, reads = self.inner(sort, NETWORK, outer)
        # A number that is written out in a root's output crashes a 0.11 reader, so it goes through a local.
        if BARE_NUMBER.search(text) or self.chance(0.3):
            local = self.name("l")
            reads = [Definition(local, [Piece(NETWORK, "locals {\n", f"  {local} = {text}\n")], reads)]
            text = f'"${{local.{local}}}"'
        return f"{REMOTE}.{name}", Definition(name, [output_block(NETWORK, name, text)], reads)


def output_block(file: str, name: str, text: str) -> Piece:
    # 0.11 takes no bare bool or number as an output.
    if text[0] not in '"[{':
        text = '"' + {"true": "1", "false": "0"}.get(text, text) + '"'
    return Piece(file, "", f'output "{name}" {{\n  value = {text}\n}}\n')
