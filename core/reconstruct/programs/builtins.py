"""The shell's own commands, and the small programs that only compute words."""

import posixpath
import re

from tampertrace.core.reconstruct.programs.call import Call, Model
from tampertrace.core.reconstruct.shell.escapes import unescape
from tampertrace.core.reconstruct.shell.state import Leave, Status
from tampertrace.core.reconstruct.text import MARK, UNKNOWN, inline, is_exact

_CONVERSION = re.compile(r"(%[-+ #0]*\d{0,3}(?:\.\d{0,3})?[a-zA-Z%])")


def _cd(call: Call) -> Status:
    state, tree = call.shell.state, call.world.tree
    word = next(iter(call.options().operands), call.world.home)
    if call.world.record.error("sh", word):
        return False
    goes_back = word == "-" or call.name == "popd"
    path = state.variables.get("OLDPWD", state.cwd) if goes_back else call.hands.place(word)
    state.variables["OLDPWD"], state.cwd = state.cwd, path
    if not call.hands.quiet and not call.shell.unsure and "⋯" not in path:
        tree.discover(path, "dir")
    if call.name != "cd":
        call.say_unknown()
    return True if tree.kind(path) else None


def _echo(call: Call) -> Status:
    words, flags = call.words, ""
    while words and re.fullmatch("-[neE]+", words[0]):
        flags, words = flags + words[0], words[1:]
    text = " ".join(words)
    call.say((unescape(text) if "e" in flags else text) + ("" if "n" in flags else "\n"))
    return True


def _printf(call: Call) -> Status:
    variable = call.words[1] if call.words[:1] == ["-v"] and call.words[1:] else None
    words = call.words[2:] if variable else call.words[call.words[:1] == ["--"] :]
    if not words:
        return False
    parts, values, text = _CONVERSION.split(words[0]), words[:0:-1], ""
    while True:
        before = len(values)
        for index, part in enumerate(parts):
            if index % 2 == 0:
                text += unescape(part)
            else:
                text += "%" if part == "%%" else _converted(part, values.pop() if values else "")
        call.world.budget.text(text)
        if len(values) in (0, before):
            break
    if variable:
        call.shell.state.variables[variable] = text
    else:
        call.say(text)
    return True


def _converted(conversion: str, value: str) -> str:
    if conversion[-1] in "sb":
        return (conversion[:-1] + "s") % (unescape(value) if conversion[-1] == "b" else value)
    return (
        conversion % int(value)
        if conversion[-1] in "dixo" and re.fullmatch(r"-?\d{1,18}", value)
        else UNKNOWN
    )


def _read(call: Call) -> Status:
    stream, names = call.shell.streams[0], call.options("d p t n u a").operands or ["REPLY"]
    line, newline, rest = call.stdin().partition("\n")
    stream.write(rest)
    known = MARK not in line
    fields = line.split(None, len(names) - 1) if len(names) > 1 else [line]
    for name, value in zip(names, fields + [""] * len(names), strict=False):
        call.shell.state.variables[name] = value if known else UNKNOWN
    return bool(newline) if known else None


def _test(call: Call) -> Status:
    words = call.words[:-1] if call.name == "[" else call.words
    negated = words[:1] == ["!"]
    holds = _holds(call, words[negated:]) if all(map(is_exact, words)) else None
    return None if holds is None else holds != negated


def _holds(call: Call, words: list[str]) -> Status:
    match words:
        case ["-e" | "-f" | "-d" as test, word]:
            kind = call.world.tree.kind(path := call.hands.place(word))
            if kind is None:
                return False if call.world.tree.was_removed(path) else None
            return test == "-e" or (kind == "dir") == (test == "-d")
        case ["-z" | "-n" as test, word]:
            return bool(word) == (test == "-n")
        case [left, "=" | "==" | "!=" as test, right] if "*" not in right:
            return (left == right) != (test == "!=")
    return None


def _leave(call: Call) -> Status:
    if not call.shell.unsure:
        raise Leave(call.name)
    return None


def _shift(call: Call) -> Status:
    arguments, count = call.shell.state.arguments, "".join(call.words[:1])
    dropped = int(count) if re.fullmatch(r"\d{1,4}", count) else 1
    call.shell.state.arguments = [arguments[0], *arguments[1 + dropped :]]
    return True


def _set(call: Call) -> Status:
    if call.words[:1] == ["--"]:
        call.shell.state.arguments = [call.shell.state.arguments[0], *call.words[1:]]
    return True


def _unset(call: Call) -> Status:
    if not (options := call.options()).has("f"):
        call.shell.state.variables |= dict.fromkeys(options.operands, "")
    return True


def _name(call: Call) -> Status:
    """basename, dirname, realpath and readlink."""
    word, *rest = call.options().operands or [""]
    if call.name == "basename":
        call.say(posixpath.basename(word.rstrip("/")).removesuffix("".join(rest[:1])) + "\n")
    elif call.name == "dirname":
        call.say((posixpath.dirname(word.rstrip("/")) or ".") + "\n")
    else:
        call.say(f"{call.hands.place(word) if is_exact(word) else inline(word)}\n")
    return True


def _pwd(call: Call) -> Status:
    call.say(call.shell.state.cwd + "\n")
    return True


def _mktemp(call: Call) -> Status:
    path = call.world.temporary_name()
    if call.options().has("d directory"):
        call.hands.make_folder(path, fresh=True)
    call.say(path + "\n")
    return True


def _seq(call: Call) -> Status:
    if len(call.words) in (1, 2) and all(re.fullmatch(r"\d{1,6}", word) for word in call.words):
        numbers = range(int(call.words[0]) if call.words[1:] else 1, int(call.words[-1]) + 1)
        if len(numbers) <= 20:
            call.say("".join(f"{number}\n" for number in numbers))
            return True
    call.say_unknown()
    return True


def which(call: Call) -> Status:
    """Only a script asks in order to use the answer, and is told the usual place."""
    if call.shell.streams[1].is_screen:
        call.say_unknown()
    else:
        call.say("".join(f"{posixpath.join('/usr/bin', word)}\n" for word in call.options().operands))
    return None


MODELS: dict[str, Model] = {
    "cd pushd popd": _cd,
    "echo": _echo,
    "printf": _printf,
    "read": _read,
    "test [": _test,
    "exit return break continue": _leave,
    "shift": _shift,
    "set": _set,
    "unset": _unset,
    "basename dirname realpath readlink": _name,
    "pwd": _pwd,
    "mktemp": _mktemp,
    "seq": _seq,
    "which type": which,
    "true : export alias umask ulimit shopt disown sync hash clear": lambda _: True,
    "false": lambda _: False,
}
