"""Assignments, groups, conditions and loops."""

import fnmatch
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from tree_sitter import Node

from tampertrace.core.reconstruct.shell.state import Status
from tampertrace.core.reconstruct.shell.syntax import Script
from tampertrace.core.reconstruct.shell.words import Words
from tampertrace.core.reconstruct.text import UNKNOWN, is_exact

if TYPE_CHECKING:
    from tampertrace.core.reconstruct.shell.walker import Walker

_WORDS = ("word", "number", "string", "raw_string", "concatenation", "simple_expansion", "expansion")


def follow(shell: "Walker", script: Script, node: Node) -> Status:
    match node.type:
        case "variable_assignment":
            _assign(shell, script, node)
        case "variable_assignments" | "declaration_command":
            for child in node.named_children:
                if child.type == "variable_assignment":
                    _assign(shell, script, child)
        case "unset_command":
            return shell.call(script.text(node).split())
        case "function_definition":
            if (name := node.child_by_field_name("name")) and (body := node.child_by_field_name("body")):
                shell.state.functions[script.text(name)] = script, body
        case "subshell":
            with shell.subshell():
                return shell.block(script, node.children)
        case "compound_statement" | "do_group" | "else_clause":
            return None if node.children[0].type == "((" else shell.block(script, node.children)
        case "if_statement":
            _if(shell, script, node)
            return None
        case "for_statement" | "c_style_for_statement" | "while_statement":
            with shell.leaving("break"):
                (_while if node.type == "while_statement" else _for)(shell, script, node)
        case "case_statement":
            _case(shell, script, node)
        case "test_command":
            return shell.call(["test", *_test_words(Words(shell, script), script, node)[1:-1]])
    return True


def _assign(shell: "Walker", script: Script, node: Node) -> None:
    target, value, words = node.children[0], node.child_by_field_name("value"), Words(shell, script)
    name, adds, state = script.text(target), any(child.type == "+=" for child in node.children), shell.state
    if value and value.type == "array":
        state.arrays[name] = (state.arrays.get(name, []) if adds else []) + words.fields(value.named_children)
        shell.world.budget.spend(len(state.arrays[name]))
    else:
        start = state.variables.get(name, "") if adds else ""
        state.variables[name] = shell.world.budget.text(start + words.value(value))


def _test_words(words: Words, script: Script, node: Node) -> list[str]:
    if node.type in _WORDS or node.type == "command_substitution":
        return [words.value(node)]
    return [word for child in node.children for word in _test_words(words, script, child)] or [
        script.text(node)
    ]


def _if(shell: "Walker", script: Script, node: Node) -> None:
    clauses = [child for child in node.children if child.type in ("elif_clause", "else_clause")]
    with ExitStack() as stack:
        for clause in (node, *clauses):
            children = [
                child for child in clause.children if child.type not in ("elif_clause", "else_clause")
            ]
            then = next((index for index, child in enumerate(children) if child.type == "then"), 0)
            holds = shell.block(script, children[:then])
            if holds is not False:
                with shell.branch(holds):
                    shell.block(script, children[then:])
            if holds:
                return
            if holds is None:
                stack.enter_context(shell.branch(None))


def _case(shell: "Walker", script: Script, node: Node) -> None:
    words = Words(shell, script)
    value = words.value(node.child_by_field_name("value"))
    for item in (child for child in node.named_children if child.type == "case_item"):
        patterns = item.children_by_field_name("value")
        known = is_exact(value) and len(value) < 512
        if not known or any(fnmatch.fnmatchcase(value, words.value(each)[:255]) for each in patterns):
            with shell.branch(known or None):
                shell.block(
                    script, item.children[item.children.index(patterns[-1]) + 1 :] if patterns else []
                )
            if known:
                return


def _for(shell: "Walker", script: Script, node: Node) -> None:
    variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
    values = Words(shell, script).fields(node.children_by_field_name("value")) or [UNKNOWN]
    for value in values if body else ():
        if variable:
            shell.state.variables[script.text(variable)] = value
        with _round(shell, is_exact(value) or None):
            shell.block(script, [body] if body else [])


def _while(shell: "Walker", script: Script, node: Node) -> None:
    """Once, unless it reads lines that are known."""
    condition, body = node.children_by_field_name("condition"), node.child_by_field_name("body")
    reads = node.children[0].type == "while" and any("read " in script.text(each) for each in condition)
    if shell.job and not reads:
        shell.job.waits = True
    while body:
        holds = shell.block(script, condition)
        if reads and holds is False:
            return
        with _round(shell, holds if reads else None):
            shell.block(script, [body])
        if not (reads and holds):
            return


@contextmanager
def _round(shell: "Walker", sure: Status) -> Iterator[None]:
    with shell.leaving("continue"), shell.branch(sure):
        yield
