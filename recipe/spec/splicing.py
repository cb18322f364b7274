"""Change values in YAML text. Every other byte stays, and so does every comment."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from functools import reduce
from itertools import accumulate
from operator import eq, getitem
from typing import Any

import yaml

from recipe.errors import Key
from recipe.spec.document import Position, parse

_BOM = "\ufeff"
# As YAML counts them.
_LINE = re.compile("[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029])|.+", re.DOTALL)
_COMMA_AFTER = re.compile(r"((?:\s*#[^\r\n]*[\r\n])*\s*),[ ]*")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _is_numbers(value: Any) -> bool:
    return all(
        _is_numbers(entry)
        if isinstance(entry, list)
        else not isinstance(entry, dict) and len(str(entry)) < 12
        for entry in value
    )


def _text(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    several_lines = '"' if dumper.default_flow_style else "|"
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, several_lines if "\n" in text else None)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(
    list, lambda d, items: d.represent_sequence("tag:yaml.org,2002:seq", items, _is_numbers(items))
)


def dump(data: Mapping[Any, Any], default_flow_style: bool = False, width: int = 100) -> str:
    layout: dict[str, Any] = {"default_flow_style": default_flow_style, "width": width}
    return str(yaml.dump(dict(data), Dumper=_Dumper, sort_keys=False, allow_unicode=True, **layout))


def _one_line(value: Any) -> str:
    return dump({"k": value}, default_flow_style=True, width=10**9).strip()[len("{k: ") : -1]


def _differ_in_places(written: Any, before: Any, after: Any) -> bool:
    """Lists of numbers, of one length, with some entries that stay. Words may be read in another order."""
    lists = (written, before, after)
    if not all(isinstance(each, list) and dict not in map(type, each) for each in lists):
        return False
    same_length = len(set(map(len, lists))) == 1
    return same_length and str not in map(type, before) and any(map(eq, before, after))


def _is_within(key: Key, outer: Key) -> bool:
    return key[: len(outer)] == outer


class Yaml:
    """A text, and where everything is in it."""

    def __init__(self, text: str) -> None:
        self._mark = _BOM if text.startswith(_BOM) else ""
        self._ending = "\r\n" if "\r\n" in text else "\r" if "\r" in text else "\n"
        self._read(text.removeprefix(_BOM))

    def _read(self, body: str) -> None:
        self._body, self._lines, self.document = body, _LINE.findall(body), parse(body, with_places=True)
        self._starts = [0, *accumulate(map(len, self._lines))]
        self._places = self.document.places

    @property
    def text(self) -> str:
        return self._mark + self._body

    def _offset(self, position: Position) -> int:
        return min(self._starts[min(position.line, len(self._lines))] + position.column, len(self._body))

    def _value(self, key: Key) -> Any:
        return reduce(getitem, key, self.document.data)

    def _last_line(self, key: Key) -> int:
        end = self._places[key].end
        last = min(end.line - (end.column == 0), len(self._lines) - 1)
        while not self._lines[last].strip():  # A block of text ends only at whatever follows it.
            last -= 1
        return last

    def _as_comments(self, text: str, indent: int) -> str:
        lines = (line.rstrip() for line in _LINE.findall(text))
        margin = " " * indent
        return "".join(f"{margin}# {line.removeprefix(margin)}".rstrip() + "\n" for line in lines)

    def _put_lines(self, first: int, last: int, block: str) -> None:
        before = "".join(self._lines[:first])
        if before and before[-1] not in "\r\n":
            before += self._ending
        self._read(before + block.replace("\n", self._ending) + "".join(self._lines[last + 1 :]))

    def _put_entry(self, key: Key, block: str, keep: bool) -> None:
        """In place of the lines of one `key: value` entry. With `keep`, they stay above it as comments."""
        first, last = self._places[key].entry, self._last_line(key)
        old = self._as_comments("".join(self._lines[first.line : last + 1]), first.column) if keep else ""
        self._put_lines(first.line, last, old + textwrap.indent(block, " " * first.column))

    def _put_span(self, start: int, end: int, new: str) -> None:
        self._read(self._body[:start] + new + self._body[end:])

    def _note(self, key: Key, old: str) -> None:
        """Keep text from inside a line as a comment, above its section."""
        top = self._places[key[:1]].entry
        self._put_lines(top.line, top.line - 1, self._as_comments(old, top.column))

    def _spell_out(self, key: Key, everywhere: bool) -> None:
        """Give their value to the aliases that a change here would break, or move in its own section."""
        for alias, anchor in list(self.document.aliases.items()):
            moves = _is_within(anchor, key) or _is_within(key, anchor)
            breaks = _is_within(anchor, key) and (everywhere or anchor != key)
            if (breaks or (moves and alias[0] == key[0])) and not _is_within(alias, key):
                place, value = self._places[alias], _one_line(self._value(alias))
                # Whatever was read is text, and a number needs no quotes to be read alike.
                value = re.sub(r"'([-+.\de]+)'", r"\1", value)
                self._put_span(self._offset(place.start), self._offset(place.end), value)

    def _entry_text(self, key: Key) -> str:
        return "".join(self._lines[self._places[key].entry.line : self._last_line(key) + 1])

    def _on_own_lines(self, key: Key) -> bool:
        return isinstance(key[-1], str) and not self._places[key[:-1]].is_flow

    def replace(self, key: Key, value: Any, keep: bool) -> None:
        """With `keep`, the old value stays as a comment. An alias of it in another section follows."""
        place = self._places[key]
        is_word = dump({"k": value}).count("\n") == 1 and not isinstance(self._value(key), dict | list)
        fits_in_line = is_word and (place.anchor or not keep)
        stays_in_line = not self._on_own_lines(key) or place.is_flow or bool(fits_in_line)
        self._spell_out(key, everywhere=not stays_in_line)
        place = self._places[key]
        if not stays_in_line:
            self._put_entry(key, dump({key[-1]: value}), keep or "#" in self._entry_text(key))
            return
        start = self._offset(place.start)
        old = self._body[start : self._offset(place.end)].rstrip()
        new = f"{'' if old else ' '}{f'&{place.anchor} ' if place.anchor else ''}{_one_line(value)}"
        self._put_span(start, start + len(old), new)
        if keep or "#" in old:
            self._note(key, old)

    def _text_begins(self, start: Position) -> int:
        """A block of text begins on the line after its `|` or `>`, which may have a comment."""
        is_a_block = self._body.startswith(("|", ">"), self._offset(start))
        return self._starts[start.line + 1] if is_a_block else self._offset(start)

    def _commented_lines(self, key: Key) -> str:
        """Those of an entry that hold a `#` outside any of its values."""
        inside = (each for each in self._places if _is_within(each, key))
        texts = [self._places[each] for each in inside if isinstance(self._value(each), str)]
        spans = [range(self._text_begins(place.start), self._offset(place.end)) for place in texts]
        found = ""
        for line in range(self._places[key].entry.line, self._last_line(key) + 1):
            marks = (self._starts[line] + mark.start() for mark in re.finditer("#", self._lines[line]))
            if any(all(mark not in span for span in spans) for mark in marks):
                found += self._lines[line].strip().removeprefix("# ") + "\n"
        return found

    def rewrite(self, key: Key, value: Any, keep: Iterable[str] = ()) -> None:
        """Replace a whole entry. Its lines with comments, and any of `keep` that change, move above it."""
        block, indent = dump({key[-1]: value}), self._places[key].entry.column
        old, new = self._value(key), parse(block).data[key[-1]]
        if new != old:
            self._spell_out(key, everywhere=True)
            lost = [name for name in keep if name in old and old[name] != new.get(name)]
            kept = "".join(self._entry_text((*key, name)) for name in lost)
            comments = self._as_comments(kept + self._commented_lines(key), indent)
            first, last = self._places[key].entry.line, self._last_line(key)
            self._put_lines(first, last, comments + textwrap.indent(block, " " * indent))

    def remove(self, key: Key) -> None:
        """It stays as a comment, since it may have taken weeks to tune."""
        self._spell_out(key, everywhere=True)
        if self._on_own_lines(key):
            self._put_entry(key, "", keep=True)
            return
        start, end = self._offset(self._places[key].entry), self._offset(self._places[key].end)
        old, between = self._body[start:end], ""
        if comma := _COMMA_AFTER.match(self._body, end):
            between, end = comma[1], comma.end()
        elif self._body[:start].endswith(", "):
            start -= 2
        self._put_span(start, end, between)
        self._note(key, old)

    def add(self, key: Key, value: Any, line: int | None = None) -> None:
        """After the last entry beside it, or else at `line`."""
        beside = [(*key[:-1], name) for name in self._value(key[:-1])]
        if self._on_own_lines(key):
            at = self._last_line(beside[-1]) + 1 if line is None else line
            indent = " " * self._places[beside[0]].entry.column
            self._put_lines(at, at - 1, textwrap.indent(dump({key[-1]: value}), indent))
            return
        entry = _one_line({key[-1]: value})[1:-1]
        end = (
            self._offset(self._places[beside[-1]].end)
            if beside
            else self._offset(self._places[key[:-1]].end) - 1
        )
        self._put_span(end, end, f", {entry}" if beside else entry)

    def end_line(self) -> int:
        """After any closing comments, but before a `...` that ends the document."""
        after = range(self._last_line(()) + 1, len(self._lines))
        return next((line for line in after if self._lines[line].startswith("...")), len(self._lines))

    def change(self, key: Key, before: Any, after: Any) -> None:
        """Rewrite only the parts that differ."""
        if before == after:
            return
        written = None if key in self.document.aliases else self._value(key)
        if isinstance(written, dict) and isinstance(before, dict) and isinstance(after, dict):
            for name, value in after.items():
                if name in written:
                    self.change((*key, name), before.get(name), value)
                elif value != before.get(name):  # Otherwise it goes without saying, as it did.
                    self.add((*key, name), value)
            for name in before:
                if name in written and name not in after:
                    self.remove((*key, name))
        elif _differ_in_places(written, before, after):
            for place, pair in enumerate(zip(before, after, strict=True)):
                self.change((*key, place), *pair)
        else:
            is_a_choice = isinstance(before, str) and before.isidentifier()
            self.replace(key, after, keep=isinstance(before, str | list) and not is_a_choice)
