"""sed, and perl used as sed is."""

import re
from collections.abc import Callable, Iterator

import regex

from tampertrace.core.reconstruct.limits import MAX_TEXT, Exhausted, NotUnderstood, Pattern
from tampertrace.core.reconstruct.programs.call import Call, Model, parse_options
from tampertrace.core.reconstruct.programs.other_languages import follow_code
from tampertrace.core.reconstruct.programs.posix_regex import literal, translate
from tampertrace.core.reconstruct.programs.sed_script import Command, parse_script
from tampertrace.core.reconstruct.shell.state import Status
from tampertrace.core.reconstruct.text import GAP, MARK, ended, is_exact, lines_of
from tampertrace.core.reconstruct.world import World

_WRITTEN = re.compile(r"(?m)(?:^|[;{] *|^[\d,$]+|^/[^/\n]*/ ?|^s/[^/\n]*/[^/\n]*/g?)w +([\w./-]{1,300})$")
"""The files that a script's `w` commands name."""


class _Editor:
    def __init__(self, world: World, commands: list[Command], extended: bool, quiet: bool) -> None:
        self._world, self._commands, self._extended, self._quiet = world, commands, extended, quiet
        self._patterns: dict[str, Pattern] = {}
        self._ends: dict[int, str] = {}
        """By command: the address that ends the range that it is in."""
        self._number, self._line, self._is_last, self._quits = 0, "", False, False
        self._out: list[str] = []
        self._after: list[str] = []

    def edit(self, text: str, in_place: bool) -> str:
        """A gap is left as it is only when the script's aim shows elsewhere, or it names lines by number."""
        gaps = self._world.gaps
        by_number = not any(self._sought(self._commands))
        if MARK in text and by_number:
            text = self._split(text)
        elif MARK in text:
            text = self._reveal(gaps.settle(text)) if in_place else text
            if not (in_place and all(map(self._finds(text), self._sought(self._commands)))):
                if not in_place:
                    return self._world.unknown(text)
                text = GAP.sub(lambda found: self._world.unknown(found[0]), text)
        lines = lines_of(ended(text))
        for index, line in enumerate(lines):
            self._is_last = index + 1 == len(lines)
            self._take(line, by_number)
            if self._quits:
                break
        result = self._world.budget.text("".join(self._out))
        return result if text.endswith("\n") else result.removesuffix("\n")

    def _sought(self, commands: list[Command]) -> Iterator[str]:
        for command in commands:
            yield from (address[1:] for address in command.addresses[:1] if address.startswith("/"))
            yield from [command.pattern] if command.name == "s" else self._sought(command.inner)

    def _finds(self, text: str) -> Callable[[str], bool]:
        known = GAP.sub("", text)
        return lambda source: self._pattern(source).finds(known)

    def _reveal(self, text: str) -> str:
        """What the script looks for is taken to be there."""
        for source in self._sought(self._commands):
            if not self._finds(text)(source) and (line := literal(translate(source, self._extended))):
                text = self._world.gaps.reveal(text, line)
        return text

    def _split(self, text: str) -> str:
        """So that no gap lies across the edge of an address."""
        for command in self._commands:
            numbers = [int(address) for address in command.addresses if address.isdecimal()]
            if numbers and not (span := self._world.gaps.span(text, max(numbers[0], 1), max(*numbers, 1))):
                raise NotUnderstood("sed on lines whose numbers are not known")
            text = "".join(span) if numbers and span else text
        return text

    def _pattern(self, source: str, flags: int = 0) -> Pattern:
        if (key := f"{flags}{source}") not in self._patterns:
            self._patterns[key] = Pattern(
                translate(source, self._extended), flags | regex.M, self._world.budget
            )
        return self._patterns[key]

    def _take(self, line: str, by_number: bool) -> None:
        gap = self._world.gaps.all.get(line)
        self._number += (gap.lines or (MAX_TEXT if by_number else 1)) if gap else 1
        self._line, self._after = line[:-1], []
        if self._run(self._commands) and not self._quiet:
            self._out.append(self._line + "\n")
        self._out += self._after

    def _run(self, commands: list[Command]) -> bool:
        """False when the line is deleted."""
        for command in commands:
            self._world.budget.room(len(command.text) + len(self._line))
            if self._selects(command) == command.negated:
                continue
            if command.name == "s" and MARK not in self._line:
                self._substitute(command)
            elif command.name in ("p", "i", "a"):
                (self._after if command.name == "a" else self._out).append(command.text or self._line + "\n")
            elif command.name in ("d", "c"):
                self._out += [command.text] if id(command) not in self._ends else []
                return False
            elif command.name == "{" and not self._run(command.inner):
                return False
            self._quits |= command.name == "q"
        return True

    def _selects(self, command: Command) -> bool:
        if end := self._ends.get(id(command)):
            if self._number >= int(end) if end.isdecimal() else self._matches(end):
                del self._ends[id(command)]
            return True
        first, end, *_ = [*command.addresses, "", ""]
        if first and not (self._matches(first) or (first == "0" and self._number == 1)):
            return False
        end = str(self._number + int(end)) if end.startswith("+") else end
        if (
            end
            and not (end.isdecimal() and int(end) <= self._number)
            and not (first == "0" and self._matches(end))
        ):
            self._ends[id(command)] = end
        return True

    def _matches(self, address: str) -> bool:
        if address.startswith("/"):
            return MARK not in self._line and self._pattern(address[1:]).finds(self._line)
        gap = self._world.gaps.all.get(self._line + "\n")
        start = self._number - (gap.lines - 1 if gap and gap.lines else 0)
        return (
            self._is_last if address == "$" else address.isdecimal() and start <= int(address) <= self._number
        )

    def _substitute(self, command: Command) -> None:
        first = int(digits[0]) if (digits := re.search(r"\d+", command.flags)) else 1
        which = range(first, MAX_TEXT if "g" in command.flags else first + 1)
        pattern = self._pattern(command.pattern, regex.I if "i" in command.flags.lower() else 0)
        if "p" in command.flags and not pattern.finds(self._line):
            return
        self._line = pattern.replace(self._line, re.sub(r"(?s)\\(.)|&", _reference, command.text), which)
        self._out += [self._line + "\n"] if "p" in command.flags else []


def _reference(found: re.Match[str]) -> str:
    if found[0] == "&" or found[1] in "0123456789":
        return rf"\g<{found[1] or 0}>"
    return found[0] if found[1] in "\\nt" else found[1]


def _sed(call: Call) -> Status:
    """The suffix of `-i.bak` is not a cluster of options."""
    backup = next((word[2:] for word in call.words if re.fullmatch(r"-i\W\w*", word)), "")
    words = ["-i" if backup and word == f"-i{backup}" else word for word in call.words if word]
    options = parse_options(words, "e f l expression file")
    scripts = options.values("e expression") + [call.read(word) or "" for word in options.values("f file")]
    script, files = "\n".join(scripts or options.operands[:1]), options.operands[not scripts :]
    if call.name == "perl":
        if not options.has("p"):
            return follow_code(call, script if scripts else call.inputs(options.operands[:1]))
        script = re.sub(r"\$(\d)", r"\\\1", script.replace("&", r"\&"))
    extended = options.has("E r regexp-extended") or call.name == "perl"
    in_place = options.has("i in-place")

    def edited(text: str) -> str:
        try:
            if not is_exact(script) or options.has("z 0"):
                raise NotUnderstood("a sed script that is computed, or spans lines")
            editor = _Editor(call.world, parse_script(script), extended, options.has("n quiet"))
            return editor.edit(text, in_place)
        except Exhausted:
            raise
        except NotUnderstood as why:
            if in_place:
                call.world.puzzled(str(why))
            return call.world.unknown(text)

    for word in _WRITTEN.findall(script) if call.name == "sed" else ():
        call.write(word, call.world.unknown())
    if not in_place:
        call.say(edited(call.inputs(files)))
    for word in files if in_place else ():
        if (text := call.read(word)) is not None:
            if backup:
                call.write(word + backup, text)
            call.write(word, edited(text))
    return call.status()


MODELS: dict[str, Model] = {"sed perl": _sed}
