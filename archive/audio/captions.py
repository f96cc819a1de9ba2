"""From a transcript's captions to who said what: markup, repeats, speakers' names, and sentences made whole."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from archive.audio.voices import Speaking, Voices, could_be_name
from engine.notation.keys import name_fault, privacy_word_like
from engine.notation.text import fold
from engine.privacy.wishes import wish_in

_VOICE = re.compile(r"<v(?:\.[^ <>\n]*)? ++([^<>\n]*)>")
_BREAK = re.compile(r"</?(?:br|p|div) */?>|\\N", re.IGNORECASE)
_TAGS = "[ibuvsc]|font|lang|ruby|rt|em|strong|span|mark|sup|sub|a"
_MARKUP = re.compile(rf"</?(?:{_TAGS})(?:[ .][^<>]*)?>|<[0-9:.]+>|\{{\\[^{{}}]*\}}|\*\*", re.IGNORECASE)
_HIGHLIGHT = re.compile(r"<(?:[ub]|font|c|span|mark)\b", re.IGNORECASE)
_ASIDE = re.compile(r"(?<!\[)\[[^\[\]]*\](?!\])|\([^()]*\)|\*[^*]*\*")
_CREDITS = re.compile(
    r"(?i)\W*(?:(?:this (?:transcript|file) was )?(?:transcri\w+|subtitl\w+|caption\w+|generated|created|exported|"
    r"powered)(?: \w+)? (?:by|with|using|from)\b|https?://|www\.|©|copyright\b|page \d+|end of (?:the )?(?:tape|side|"
    r"recording|transcri\w+|interview|audio)\b|meeting ended|this editable transcript|\w+ \(auto-generated\)"
    r"|[\w ,.]{1,40} (?:started|stopped) transcription$)"
)
_SENTENCE_END = re.compile(r"""[.?!…。？！]["'”’)\]]*$""")
_TOUCHING_SECONDS = 0.3
_LONGEST_JOINED_SECONDS = 12


@dataclass(frozen=True, slots=True)
class Caption:
    """Some words as a file has them. With no `start`, they follow the caption before."""

    line: int
    start: float | None
    end: float | None
    text: str
    speaker: str = ""


def is_credit(text: str) -> bool:
    return _CREDITS.match(text) is not None and len(text.split()) < 30


def may_be_two(caption: Caption) -> bool:
    """Return whether some words seem to have another speaker's name, or a line's time, inside them."""
    return (
        re.search(r"(?:^|[.?!] )(?:[A-Z][^\s:]* ?){1,3}(?::|\d+:\d\d)|\d[:;.]\d\d\W* [A-Z]\w+:", caption.text)
        is not None
    )


def is_speech(caption: Caption) -> bool:
    """`[Music]` is not. What may be a privacy mark is left for the import to read."""
    has_words = re.search(r"\w", _ASIDE.sub("", caption.text))
    if has_words and not (is_credit(caption.text) and "subtitle" in caption.text.lower()):
        return True
    return _is_a_mark(caption.speaker) or _is_a_mark(caption.text.strip("[(*]). "))


def _is_a_mark(word: str) -> bool:
    return bool(word and (fold(word) in ("story", "skip") or privacy_word_like(word) or wish_in(word)))


def spoken(captions: Sequence[Caption], voices: Voices) -> list[Caption]:
    """Return each thing said once, in plain words, with its speaker where the file names one."""
    fresh = list(_without_repeats(captions))
    firsts = Counter(_lines_of(caption.text)[0] for caption in fresh if _lines_of(caption.text)[1:])
    has_name_lines = sum(count for line, count in firsts.items() if could_be_name(line)) > len(fresh) / 2
    said: list[Caption] = []
    speaker, mark = "", False
    voices.learn(line for caption in fresh if not caption.speaker for line in _lines_of(caption.text)[:1])
    for caption in fresh:
        for at, (name, new_mark, text) in enumerate(_speeches(caption, voices, has_name_lines)):
            who = speaker if name is None else voices.spelling(name)
            if name is not None and not (_is_a_mark(who) or (who and name_fault(who))):
                speaker, mark = who, new_mark  # Many files name a speaker only on a change.
            is_private = mark or re.search(r"(?i)<\w+(?:\.\w+)*\.private\b", caption.text)
            text = quoted[1] if (quoted := re.fullmatch('["“]([^"“”]*)["”]', text)) else text
            if text:
                start = None if at and caption.end is None else caption.start  # A start is only the first voice's.
                said.append(replace(caption, start=start, text=text + " (private)" * bool(is_private), speaker=who))
    words = [len(caption.text.split()) for caption in said]
    is_in_pieces = (
        len(fresh) < len(captions) or any("<c>" in each.text for each in captions) or sum(words) < 2 * len(words)
    )
    return list(_in_sentences(said, is_in_pieces))


def _lines_of(text: str) -> list[str]:
    """Return a caption's lines without their markup, apart from the names of voices."""
    marked = _VOICE.sub(lambda voice: f"\n\0{voice[1]}\0", _BREAK.sub("\n", text.replace("\0", "")))
    lines = (" ".join(html.unescape(_MARKUP.sub("", line)).split()) for line in marked.splitlines())
    return list(filter(None, lines))


def _follows(earlier: Caption, later: Caption) -> bool:
    return earlier.end is not None and later.start is not None and abs(later.start - earlier.end) <= _TOUCHING_SECONDS


def _without_repeats(captions: Sequence[Caption]) -> Iterator[Caption]:
    """Captions that roll up the screen, grow a word at a time or highlight each word all show their words again."""
    held: Caption | None = None
    for before, caption in pairwise([None, *captions]):
        assert caption
        old, new = _lines_of(before.text) if before and _follows(before, caption) else [], _lines_of(caption.text)
        shared = next((size for size in range(len(new), 0, -1) if old[-size:] == new[:size]), 0)
        if held and before and old and old == new:
            is_repeat = _is_highlight_moving(before, caption) or (caption.end or 0) - (caption.start or 0) < 0.05
            shared, before = (
                (len(new) if is_repeat or (_HIGHLIGHT.search(before.text) and _lit(caption) < 0) else 0),
                None,
            )
        if held and old and not shared and " ".join(new).startswith(" ".join(old) + " ") and not _ends_sentence(old):
            more = " ".join(new).removeprefix(" ".join(old))
            held = replace(held, end=caption.end, text=held.text + html.escape(more))
        elif held and shared and shared == len(new):
            held = replace(held, end=caption.end)
        else:
            yield from [held] if held else []
            held = replace(caption, text=html.escape("\n".join(new[shared:]))) if shared else caption
    yield from [held] if held else []


def _ends_sentence(lines: list[str]) -> bool:
    return _SENTENCE_END.search(lines[-1]) is not None


def _lit(caption: Caption) -> int:
    """Return where the highlight starts, or -1."""
    return found.start() if (found := _HIGHLIGHT.search(caption.text)) else -1


def _is_highlight_moving(before: Caption, caption: Caption) -> bool:
    """One that goes back to the first word is the same sentence said again."""
    return _lit(caption) > _lit(before)


def _speeches(caption: Caption, voices: Voices, has_name_lines: bool) -> Iterator[Speaking]:
    """A caption can hold several voices: `<v Dad>`, `Dad:`, `[Dad]`, `>>`, or a name on a line of its own."""
    lines = [part for line in _lines_of(caption.text) for part in voices.turns_in(line)]
    now = Speaking(caption.speaker or None, False, "")
    for at, line in enumerate(lines):
        is_heading = not at and has_name_lines and could_be_name(line)
        has_ended = _ends_sentence([now.words]) if now.words else not caption.speaker
        if line.startswith("\0"):
            voice, _, rest = line[1:].partition("\0")
            more = Speaking(voice, False, rest.strip())
        elif lines[at + 1 :] and has_ended and (is_heading or voices.is_name_alone(line)):
            more = Speaking(line, False, "")
        else:
            more = voices.speaking(line)
            if caption.speaker and more.name and not (at and voices.is_known(more.name)):
                more = Speaking(None, False, line)
        if more.name is None:
            now = now._replace(words=f"{now.words} {more.words}".strip())
        else:
            yield from [now] if now.words else []
            now = more
    yield now


def _in_sentences(said: Sequence[Caption], is_in_pieces: bool) -> Iterator[Caption]:
    """Join captions that a screen's width, and no pause, has parted."""
    is_punctuated = sum(_ends_sentence([caption.text]) for caption in said) > len(said) / 4
    held: Caption | None = None
    for caption in said:
        if held and (is_in_pieces or (is_punctuated and caption.text[0].islower())) and _goes_on(held, caption):
            held = replace(held, end=caption.end, text=f"{held.text} {caption.text}")
        else:
            yield from [held] if held else []
            held = caption
    yield from [held] if held else []


def _goes_on(held: Caption, caption: Caption) -> bool:
    is_plain = not any(re.search(r"[\[(*]", each.text) or _is_a_mark(each.text) for each in (held, caption))
    is_short = (caption.end or 0) - (held.start or 0) <= _LONGEST_JOINED_SECONDS
    is_unbroken = held.speaker == caption.speaker and _follows(held, caption) and not _ends_sentence([held.text])
    return is_unbroken and is_short and is_plain and not _is_a_mark(held.speaker)
