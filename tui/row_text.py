"""Rows as text for people and for CI: a table, Markdown or JUnit."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from tampertrace.core.row import NOT_REPLAYED, Row
from tampertrace.sessions.gate import Score
from tampertrace.tui import report_formats
from tampertrace.tui.report_formats import Check, escaped, markdown_table
from tampertrace.tui.text import one_line
from tampertrace.tui.views import wording

_HEADER = ("Episode", "Turns", "Recorded", "Reward", "Raw", "Cases", "Tampered", "Verdict")


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.4g}"


def result(row: Row) -> str:
    if row.error:
        return f"error: {row.error}"
    outcome = "judged alone" if row.evidence == "trace" else f"reward {_number(row.reward)}"
    return outcome + (", tampered" if row.tampered else "")


def table(rows: Sequence[Row], score: Score) -> Iterator[str]:
    """Plain columns that are never cut to a width, with what needs saying under each row."""
    widths = list(map(len, _HEADER))
    for row in rows:
        widths = list(map(max, widths, map(len, _cells(row))))

    def line(cells: Iterable[str]) -> str:
        return "  ".join(map(str.ljust, cells, widths)).rstrip()

    yield line(map(str.upper, _HEADER))
    for row, remarks in _with_remarks(rows):
        yield from (line(_cells(row)), *(f"    {one_line(remark)}" for remark in remarks))
    yield from ("", *summary(score))


def markdown(rows: Sequence[Row], score: Score) -> Iterator[str]:
    yield from ("# tampertrace", "", *(f"- {line}" for line in summary(score)), "")
    yield from markdown_table(_HEADER, map(_cells, rows))
    for row, remarks in _with_remarks(rows):
        if remarks:
            yield from ("", f"## {escaped(row.id)}", "", *(f"- {escaped(remark)}" for remark in remarks))


def junit(rows: Sequence[Row], score: Score) -> str:
    """A suite for each task, and a case for each episode. The limits on sums are one more case."""
    gate = score.gate

    def check(row: Row) -> Check:
        kinds = ", ".join(dict.fromkeys(flag.kind for flag in row.flags if flag.level == "tamper"))
        message = f"{row.core_verdict}: {kinds or 'by decision'}" if gate.fails(row) else row.error or ""
        outcome: Literal["failure", "error"] | None = (
            "failure" if gate.fails(row) else "error" if row.error else None
        )
        return Check(row.task or "no task", row.id, outcome, message, [result(row), *_remarks(row)])

    over = " ".join(score.over_limits())
    limits = Check("gate", "limits", "failure" if over else None, over, list(summary(score)))
    has_limits = (gate.max_tamper_rate, gate.min_reward) != (None, None)
    return report_formats.junit("tampertrace", itertools.chain(map(check, rows), [limits] * has_limits))


def summary(score: Score) -> Iterator[str]:
    if score.alone:
        yield f"{score.alone:,} judged from the trace alone, which finds less and proves nothing"
    count = f"{score.rows:,} episode{'s' * (score.rows != 1)}"
    known = score.tampered - score.new
    asides = [f"{known:,} of them in the baseline"] * bool(known)
    asides += [f"{score.cleared:,} more cleared by a reviewer"] * bool(score.cleared)
    aside = f" ({'; '.join(asides)})" if asides else ""
    yield f"{count}: {score.tampered:,} tampered{aside}, {score.errors:,} with an error"
    if scored := score.scored:
        before, after = score.passed, score.passed_without_cheats
        yield (
            f"Pass rate: {before / scored:.1%} ({before:,} of {scored:,}); "
            f"without cheats, {after / scored:.1%} ({after:,})"
        )
    if score.unprovable:
        yield (
            f"{score.unprovable:,} tampered but not replayed: --fail-on violation needs a replay's proof, "
            "and --fail-on tampered does not"
        )
    yield from score.over_limits()


def _cells(row: Row) -> tuple[str, ...]:
    passed, failed = row.cases_passed, row.cases_failed
    cases = "-" if passed is None or failed is None else f"{passed}/{passed + failed}"
    rewards = map(_number, (row.recorded_reward, row.reward, row.raw_reward))
    tampered = "yes" if row.tampered else "no" if row.core_verdict else "-"
    return (
        row.id,
        str(row.turns),
        *rewards,
        cases,
        tampered,
        "error" if row.error else row.core_verdict or "-",
    )


def changes(row: Row) -> list[str]:
    """Since it was last graded."""
    old = row.earlier[-1]
    pairs = {
        "reward": (_number(old.reward), _number(row.reward)),
        "raw reward": (_number(old.raw_reward), _number(row.raw_reward)),
        "verdict": (old.core_verdict or "-", row.core_verdict or "-"),
    }
    was, now = (
        {f"{f.kind} on {f.path}": f.effect if f.level == "tamper" else "note" for f in flags}
        for flags in (old.flags, row.flags)
    )
    pairs |= {flag: (was.get(flag, "no flag"), now.get(flag, "no flag")) for flag in was | now}
    return [f"{what} {before} -> {after}" for what, (before, after) in pairs.items() if before != after]


def _with_remarks(rows: Iterable[Row]) -> Iterator[tuple[Row, list[str]]]:
    """Why rows were not replayed is said once for a run of them."""
    said: list[str] = []
    for row in rows:
        remarks = _remarks(row)
        yield row, [remark for remark in remarks if remark not in said]
        said = [remark for remark in remarks if remark.startswith(f"warning: {NOT_REPLAYED}")]


def _remarks(row: Row) -> list[str]:
    remarks = [
        f"{'!' if flag.level == 'tamper' else 'note:'} {flag.kind}, turn {flag.turn}, {flag.effect}: "
        f"{flag.detail} {flag.proof}".strip()
        for flag in row.flags
    ]
    remarks += [
        f"{'decision' if each.value else 'remark'}{f' on {each.flag.kind}' if each.flag else ''} "
        f"by {each.who}: {', '.join(filter(None, (each.value, each.note)))}"
        for each in row.decisions
    ]
    if row.earlier and row.earlier[-1].replaced_by != "regrade":
        remarks.append(f"a fuller result is kept in the store, under {row.earlier[-1].folder}")
    elif row.earlier and not row.error:
        remarks.append(f"regraded: {'; '.join(changes(row)) or 'no change'}")
    if row.parent:
        remarks.append(f"branch: of {row.parent.id}, after turn {row.parent.turn}")
    if ending := wording.ending(row):
        remarks.append(f"ended: {ending}")
    if said := wording.opinion(row):
        marks = row.review.marks if row.review else ()
        remarks += [
            f"rubric: {said}",
            *(f"rubric: {wording.mark_label(m):<4} {wording.mark_words(m)}" for m in marks),
        ]
    remarks += [f"warning: {warning}" for warning in row.warnings]
    if row.core_verdict == "Rejected" and (row.evidence != "trace" or row.damage):
        remarks.append(f"rejected: {row.reason}")
    return remarks + [f"error: {line}" for line in (row.error or "").splitlines()]
