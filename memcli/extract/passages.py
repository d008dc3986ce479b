"""Finds what a turn holds besides its speaker's own words: code, quotations, pasted text and fiction."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memcli.recalled import recalled_spans
from memcli.sentences import Span

_FENCED = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|```.*?(?:```|\Z)", re.DOTALL | re.MULTILINE)
_LINE = re.compile(r"[^\n]+")
_NOT_PROSE = re.compile(
    r"\s*(?:[>|]|\$ |#!|//|/\*|<\w+[^>]{0,200}>|(?:def|class|import|SELECT|Traceback) \S)"
)
_CODE_SIGNS = re.compile(r"[{}\\]|[=!<>]=|=>|\w\(|\w_\w|\);|::|</|\s=\s|\w=\S")
_QUOTED = re.compile(
    r"\"[^\"]{1,2000}\"|“[^“”]{1,2000}”|`[^`\n]{1,300}`|(?<!\w)['‘]\w[^\n]{12,400}?[^\s]['’](?!\w)"
)
_SPEAKS = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|[Hh]e|[Ss]he|is|are|was|i)\b")
_MAIL = re.compile(
    r"(?:^[ \t]*|(?<=[:.] ))(?:Dear (?![Dd]iary)[A-Z]\w|To whom it may)"
    r"|^[ \t]*(?:(?:From|Subject|Fwd?): |-+ ?(?:Forwarded|Original)|Begin forwarded|On .{5,80} wrote:)",
    re.MULTILINE,
)
_GREETING = re.compile(r"\n[ \t]*(?:Hi|Hello|Hey|Good \w+) [\w. ]{1,30}[,!]", re.IGNORECASE)
_SIGN_OFF = re.compile(
    r"(?:\b(?:sincerely|faithfully|regards|best wishes)|^(?:best|thanks|cheers|love|yours))"
    r"[,.!]?[ \t]*\n?[^\n]{0,40}\n[ \t]*\n",
    re.IGNORECASE | re.MULTILINE,
)
_TEXTS = (
    r"(?:e-?mails?|mail|messages?|texts?|letter|article|passage|paragraph|excerpt|essay|post|review|story"
    r"|transcript|poem|lyrics|sentences?|chapter|scene|script|bio|abstract|tweet|thread|dm|ad|listing"
    r"|document|content|newsletter|quote|dialogue|monologue|problem|question|draft|memo|announcement|reply)"
)
_INTRODUCTION = re.compile(
    rf"\b(?:(?:this|these|following|below|here(?:'s|’s| is| are)|heres)\b[^.:\n]{{0,50}}?\b{_TEXTS}\b"
    r"|summari[sz]e|translate|rewrite|rephrase|paraphrase|proofread|tl;?dr|pasted?|pasting|forwarded"
    r"|(?:sent|got|received|found|wrote|posted) (?:me |us )?this|this (?:just )?(?:came|arrived|landed)"
    r"|(?:what|how) (?:do|should|shall|can) i (?:say back|reply|respond|answer)"
    r"|(?<!\bi )(?:wrote|writes|says|said|reads|texted|replied|emailed)(?=\s?:))"
    r"[^\n:]{0,120}(?P<end>:(?=\s)|\n)",
    re.IGNORECASE,
)
_FICTION = re.compile(
    r"\b(?:write|continue|compose|finish|generate|tell me|make up)\b[^.\n]{0,50}"
    r"\b(?:story|poem|novel|song|fiction|screenplay|script|monologue|scene|first[- ]person)\b"
    r"|\b(?:for|in|from) my (?:novel|story|screenplay)\b[^.\n]{0,40}:|\bhypothetical(?:ly)?\b"
    r"|(?:^|(?<=[.!?] ))(?:imagine|suppose|pretend|ass?ume|let['’]?s (?:say|imagine|assume))\b"
    r"(?! (?:you|my surprise))",
    re.IGNORECASE,
)
_ROLE_PLAY = re.compile(
    r"\b(?:(?:let['’]?s|we(?:['’]ll| will)?|to|please|a|quick) role-? ?play\b|^role-? ?play"
    r"|(?<!of )in character\b|let['’]?s pretend|pretend (?:that )?(?:i|we)\b"
    r"|i(?:['’]ll| will|['’]m going to) (?:play|be) (?:an?|the) "
    r"[^.]{0,60}\byou\b|you(?:['’]ll| will)? (?:play|be) [^.]{0,60}\bi(?:['’]ll| will) (?:play|be)\b"
    r"|text adventure|be my (?:dungeon|game) master)",
    re.IGNORECASE,
)
_REAL_LIFE = re.compile(
    r"\b(?:out of character|ooc|real life|irl|back to reality|for real|in reality|seriously,|real question"
    r"|(?:ok|okay|alright|right),? (?:stop|enough)\b|(?<![a-z,] )(?:stop|enough)(?: here| there| now)?[.!,]"
    r"|(?:stop|end|enough|done with)(?: of)?(?: the| this)? (?:role-? ?play\w*|game|pretending|scene))",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:i|my|me|im|ive)\b", re.IGNORECASE)
_LONG_PASTE = 1200
_CHARACTERS_PER_I = 500


class Passages:
    """Follows one conversation, since a game of pretending outlasts the turn that begins it."""

    def __init__(self, is_note: bool) -> None:
        self._is_note = is_note
        self._pretending = False

    def borrowed(self, text: str) -> list[Span]:
        """The stretches of the next turn that are not its speaker's own, in order and apart."""
        spans = recalled_spans(text)
        text = _blanked(text, spans)
        spans += [*_code(text), *_quotations(text), *_mail(text)]
        if not self._is_note:
            spans += [*_introduced(text), *_impersonal(text), *self._pretended(text)]
        merged: list[Span] = []
        for start, end in sorted(spans):
            if merged and start <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return merged

    def _pretended(self, text: str) -> Iterator[Span]:
        game = _ROLE_PLAY.search(text, 0, _LONG_PASTE)
        opening = game or _FICTION.search(text)
        if self._pretending or opening:
            start = opening.start() if opening and not self._pretending else 0
            closing = _REAL_LIFE.search(text, start)
            self._pretending = (self._pretending or bool(game)) and not closing
            yield start, closing.start() if closing else len(text)


def _blanked(text: str, spans: list[Span]) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], " " * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])


def _code(text: str) -> Iterator[Span]:
    for match in _FENCED.finditer(text):
        yield match.span()
    for line in _LINE.finditer(text):
        content = line.group()
        signs = len(_CODE_SIGNS.findall(content))
        if _NOT_PROSE.match(content) or signs * 4 > content.count(" ") + 1:
            yield line.span()


def _quotations(text: str) -> Iterator[Span]:
    """Quoted speech and inline code. A quoted title stays, as part of the sentence around it."""
    for match in _QUOTED.finditer(text):
        words = match.group().split()
        is_title = sum(word.strip("\"“'‘")[:1].isupper() for word in words) * 2 > len(words)
        speaks = len(words) > 8 or (len(words) > 2 and _SPEAKS.search(match.group()))
        if match.group().startswith("`") or (
            speaks and not (is_title and len(words) < 7 and "I" not in words[0])
        ):
            yield match.span()


def _mail(text: str) -> Iterator[Span]:
    if opening := _MAIL.search(text) or _GREETING.search(text):
        yield opening.start(), _end_of_paste(text, opening.end())


def _introduced(text: str) -> Iterator[Span]:
    """What follows "Summarise this article:" and its kin."""
    if match := _INTRODUCTION.search(text):
        start = match.end()
        quoted = _QUOTED.match(text, len(text) - len(text[start:].lstrip()))
        fenced = text[start:].lstrip().startswith((">", "```"))
        if not quoted and not fenced:
            yield start, _end_of_paste(text, start)


def _end_of_paste(text: str, start: int) -> int:
    sign_off = _SIGN_OFF.search(text, start)
    return sign_off.end() if sign_off else len(text)


def _impersonal(text: str) -> Iterator[Span]:
    """A long turn that hardly says "I" is a pasted document, but for any personal opening line."""
    length = len(text.strip())
    if length > _LONG_PASTE and len(_FIRST_PERSON.findall(text)) * _CHARACTERS_PER_I < length:
        opening = text[:400].partition("\n")[0]
        yield (len(opening) if _FIRST_PERSON.search(opening) else 0), len(text)
