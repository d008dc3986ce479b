"""What kind of question this is, and what sort of answer it expects.

Questions have a small, closed grammar, so patterns over their function words decide. The first rule
that matches wins.
"""

from __future__ import annotations

import re
from typing import Literal

Kind = Literal[
    "changes",  # what changed, what is new
    "briefing",  # who someone is
    "reply",  # what the assistant said
    "advice",  # a request that the user's preferences bear on
    "order",  # which of some named events came first
    "sequence",  # unnamed events, in order
    "span",  # the time between two events
    "ago",  # the time since one event
    "when",
    "trend",  # how something changed
    "story",  # how or why something developed
    "difference",
    "average",
    "total",
    "count",
    "choice",  # this or that
    "yes-no",
    "list",
    "fact",
]
Expected = Literal[
    "person", "place", "name", "money", "percent", "number", "duration", "frequency", "clock", "weekday",
    "date", "reason", "manner", "thing",
]  # fmt: skip
Moment = Literal["now", "previous", "first", "then"]

UNIT = r"(?:second|minute|hour|day|night|week|fortnight|month|year|decade)s?"
AUXILIARY = r"(?:did|do|does|was|were|is|are|am|has|have|had|will|would|can|could|should|might)"
_HOW_LONG = rf"how (?:many {UNIT}|long|much time|soon|far(?= apart))"
_SAID = (
    r"(?:said|told|mentioned|recommended|suggested|gave|listed|wrote|provided|advised|explained|described"
    r"|shared|proposed|created|made|came up with|offered|outlined|named|called|drafted|generated|showed)"
)
_ASSISTANT = r"(?:you|the (?:assistant|ai|bot|model)|chatgpt)"
CHANGE = r"(?:chang|evolv|shift|grow|grew|mov(?=e from|ed from)|improv|progress|develop|var(?=y|ied))\w*"
_EARLIER_OR_LATER = (
    r"(?:first|earlier|earliest|sooner|later|last|latest|(?:more|most) recent(?:ly)?|longer ago)"
)
ALTOGETHER = r"(?:total|altogether|combined|in all|all together|all told|overall|sum of|add(?:s|ed)? up)"
_COMPARATIVE = r"(?:more|less|fewer|(?!other|water|paper|beer|butter|power|longer do)\w+er)"

_RULES: tuple[tuple[Kind, str], ...] = (
    ("changes", r"^(?:what|which)(?: things| else| all)?(?:'s|s| is| are| has| have| had| did i| have i)?(?: \w+ly)?"
                r" (?:changed?|new|different)\b"
                r"(?=$| ?[?.,]| (?:since|in|with|for|about|at|on|over|between|from|this|last|during|now|\w+ly)\b)"),
    ("changes", r"^(?:(?:is|are|was|were|has|have) (?:there )?(?:been )?)?(?:any|anything|much)(?: \w+)? "
                r"(?:changed?|changes|new|news|different|updates?|developments)\b"),
    ("changes", r"^(?:(?:what|which)(?: are| were)?|list|show(?: me)?|summari[sz]e|give me)?(?: ?\b(?:the|my|all|an?))*"
                r"(?: ?\b(?:main|big|biggest|major|recent|latest|life))* ?\b(?:changes|updates?|news|developments)\b"
                r"(?=$| ?[?.]| (?:since|in|on|to|with|for|from|about|between|this|last|over|have there|happened)\b)"),
    ("changes", r"\b(?:catch me up|bring me up to (?:date|speed)|update me|fill me in|what did i miss)\b"),
    ("changes", r"^what(?:'s|s| is| has)(?: been)? (?:the latest(?= (?:on|with|about|from)\b|\W*$)|happening|going on)"),
    ("changes", r"^what(?:'s| has)? happened(?: \w+ly\W*$| since\b)|^what has \w+ been up to"),
    ("changes", r"^how (?:has|have|did|is|are) (?:my life|things|life|i|my (?:situation|circumstances))"
                r" (?:chang|differ)"),
    ("reply", rf"\b{_ASSISTANT}(?:'d|'ve| had| have| \w+ly| once| also)? {_SAID}\b|\bdid {_ASSISTANT} \w+"),
    ("reply", r"\b(?:our|that|the) (?:previous|last|earlier|past|recent) (?:conversation|chat|discussion)"),
    ("reply", r"\bwe (?:discussed|talked about|spoke about|were discussing)\b"),
    ("reply", r"\byour (?:\w+ )?(?:advice|suggestions?|recommendations?|answer|tips?|reply|list)\b"),
    ("briefing", r"^(?:tell me (?:\w+ )?about|brief me|describe|summari[sz]e|give me (?:a|an|the|some) (?:\w+ )?"
                 r"(?:briefing|summary|overview|rundown|background)|background on|prep(?:are)? me|remind me about)\b"),
    ("briefing", r"\bwhat (?:\w+ )?(?:do|should|must|ought) (?:i|you|we) (?:need to |to )?(?:know|remember|have)"
                 r" (?:about|before|on|of|when|ahead)\b|^(?:everything|anything) (?:\w+ ){0,3}(?:about|on|before)\b"),
    ("advice", r"\b(?:can|could|would|will) you (?:please )?(?:recommend|suggest|advise|propose|help me (?:pick|choose|find))"),
    ("advice", r"(?:^|[.?!] )(?:please )?(?:recommend|suggest|help me (?:pick|choose|find|plan|decide))\b"),
    ("advice", r"(?:\b(?:have|got|give me|need) |^|[.,;?!] )(?:any|some) (?:\w+ ){0,2}(?:tips|ideas|suggestions|advice|recommendations|thoughts)\b"),
    ("advice", r"\b(?:should|shall) (?:i|we)\b|\bdo you (?:think|recommend|suggest)\b|\bwould (?:i|you) (?:like|enjoy|recommend|suggest)"),
    ("advice", r"^(?:what|where|which \w+) (?:could|might) (?:i|we)\b|^what(?:'s| is| would be) a (?:good|nice)\b"),
    ("sequence", r"\b(?:(?:what|which|the|chronological|date) (?:order|sequence)\b(?! (?:number|did i place))"
                 r"|in order(?! to)|chronologically|(?:earliest|first|oldest) to (?:latest|last|newest))"),
    ("order", rf"^(?:which|who|what|did|was|were)\b.*\b{_EARLIER_OR_LATER}\b.* or |\bbefore or after\b"),
    ("order", rf"^(?:did|was|were)\b.* or .*\b{_EARLIER_OR_LATER}\W*$"),
    ("order", r"^(?:did|was|were) (?:\S+ ){2,}(?:before|after) (?:i|we|my|our|the|he|she|they)\b"),
    ("span", rf"\b{_HOW_LONG}\b.*\b(?:between|from\b.+\b(?:to|until|till))\b|\b(?:gap|interval|time) between\b"),
    ("span", rf"\b{_HOW_LONG} (?:apart|before|after|later|earlier|ahead|prior|separate)|\b{_HOW_LONG}\b.*\bsince\b.+\bwhen\b"),
    ("span", rf"\b{_HOW_LONG} (?:did it take|had|was it|passed|elapsed|went by)\b.*\b(?:after|before|when|until)\b"),
    ("ago", rf"\b{_HOW_LONG} (?:ago|back)\b|\b{_HOW_LONG} (?:(?:has|have|had|is|it|been|passed|elapsed|gone|by|now) )*since\b"),
    ("ago", rf"\b{_HOW_LONG} (?:(?:is|it|are|there|left) )*(?:until|till|to go)\b"),
    ("when", r"(?:^|, |and )(?:since |by |until |around |roughly )?when(?:'s| \w+ly)?"
             rf"(?: {AUXILIARY}\b|(?<='s))|^when\b[^,]*$"),
    ("when", r"^(?:(?:on|in|during|by) )?(?:what|which) (?:date|day(?! of the week| do| is)|month|year)\b"
             r"|^what(?:'s| is| was) the (?:\w+ )?(?:date|deadline)\b"),
    ("trend", rf"^how (?:did|has|have|had|does|is)\b.*\b{CHANGE}|\b(?:versus|vs\.?) (?:when|now|in|at)\b"),
    ("trend", r"\b(?:improvement|change|increase|decrease|growth|drop|rise)\b.*\b(?:between|from)\b.+\b(?:and|to)\b"),
    ("trend", r"\b(?:increase|more|up|higher|raise)d?\b.* or (?:decrease|less|fewer|down|lower)|"
              r"\b(?:decrease|less|fewer|down|lower)d?\b.* or (?:increase|more|up|higher)"),
    ("trend", rf"^{AUXILIARY}\b.*\b(?:more|less)\b.*\bthan (?:\w+ ){{0,2}}(?:before|previously|used to|earlier)"),
    ("story", r"^(?:what|which)(?: were| are)?(?: the)?(?: \w+){0,3} (?:factors|combination|patterns?|themes)\b"),
    ("story", r"^(?:what|which) (?:\w+ ){2,8}(?:enabled|drove|led to|shaped|allowed|contributed|influenced)\b(?: \S+){6}"),
    ("story", r"\b(?:timeline|history|story|evolution|trajectory|progression|arc) (?:of|for|behind)\b|\bover time\b"),
    ("story", r"^how (?:did|has|have|does|do)\b.*\b(?:ultimately|eventually|unfold|come about|turn out|play out|lead to"
              r"|contribute|relate|connect|interact|end up)|^(?:what led|walk me through|trace|explain|recap)\b"),
    ("difference", rf"\bhow (?:much|many(?: {UNIT})?) {_COMPARATIVE}\b.*\b(?:than|compared|versus|after)\b"),
    ("difference", r"\bhow (?:much|many) (?:more|less|fewer)\b|\bdifference\b.*\bbetween\b|\bprice difference\b"),
    ("difference", r"\bhow much (?:\w+ )?(?:did|will|would|do) \w+ save (?:on|by)\b|\bhow (?:many|much)\b.*\b(?:left|remaining)\b"),
    ("average", r"^what\b.*\bthe (?:average|mean)\b.*\b(?:of|for|across)\b.*\band\b"),
    ("total", rf"\b(?:how much|how long|how far|how many {UNIT}|what)\b.*\b{ALTOGETHER}\b(?<!total)"),
    ("total", rf"\b(?:how much|how long|how far|how many {UNIT})\b.*\btotal\b"),
    ("total", r"\b(?:the|my|our) total (?!number)(?:\w+ ){1,2}(?:of|i|we|it|spent|paid|\w+ed|.* and (?!.*between))"),
    ("total", r"\bhow much\b.*\b(?:did|have|has)\b.*\b(?:spen[dt]|pa(?:y|id)|raised?|earn(?:ed)?|made|donated?)\b"),
    ("count", rf"\bhow many\b(?! {UNIT}\b)|\b(?:the|total) (?:number|count) of\b|^count\b"),
    ("choice", rf"^(?:{AUXILIARY}|which)\b.* or (?!not\b|no\b)"),
    ("yes-no", rf"^{AUXILIARY}(?:n't)?\b"),
    ("list", r"^(?:list|name)\b|^(?:what|who|which) (?:are|were|have)\b|\b(?:what|who|where) (?:all|else)\b"),
)  # fmt: skip

_EXPECTED: tuple[tuple[Expected, str], ...] = (
    ("frequency", r"\bhow (?:often|frequently|regularly)\b|\bhow many (?:times|days) (?:a|per|each) "),
    ("duration", rf"\bhow (?:long|much time|many {UNIT})\b|\btotal time\b|\bhow much (?:earlier|later|longer|faster)\b"),
    ("percent", r"^(?:what|which)\b.{0,16}\b(?:percent(?:age)?|discount|interest rate)\b"),
    ("number", r"\bhow (?:many|old|far|tall|big|heavy|fast|high)\b|\bnumber of\b|\bwhat age\b"),
    ("money", r"\bhow much\b.*\b(?:spen[dt]|pa(?:y|id)|cost|raised?|earn|ma[kd]e|save|owe|charge|worth|money|expensive"
              r"|rent|funding|price|cheaper|donate)"),
    ("money", r"^what(?:'s| is| was| are| were)? (?:\S+ ){0,4}(?:cost|price|pricing|budget|salary|fee|rent|revenue|amount)\b"),
    ("number", r"\bhow much\b|^what(?:'s| is| was)? (?:\S+ ){0,3}(?:dose|dosage|score|size|ratio|weight|distance)\b"),
    ("clock", r"\b(?:what|which) time\b"),
    ("weekday", r"\b(?:what|which) (?:days?|nights?|evenings?)(?: of the week| do| is)"),
    ("date", r"^when\b|\b(?:what|which) (?:date|year|month|day)\b"),
    ("reason", r"^why\b|\breasons?\b|\bwhat (?:for|motivat|inspir|made|caused)|^what\b.* for\W*$"),
    ("person", r"^(?:(?:with|to|from|for) )?(?:who|whom|whose)\b"),
    ("place", r"\bwhere\b(?= (?:\w+ly )?" + AUXILIARY + r")|^where|\b(?:what|which) (?:city|cities|town|countr|state|place)"),
    ("name", r"\bnames? of\b|\b(?:called|named|titled?|name)\W*$"),
    ("manner", r"^how\b"),
)  # fmt: skip

_MOMENTS: tuple[tuple[Moment, str], ...] = (
    ("previous", r"\b(?:previous(?:ly)?(?! (?:conversation|chat))|former(?:ly)?|used? to|before (?:that|this|now)"
                 r"|prior(?! to)|last (?:job|employer|address|car))\b|\bbefore\W*$"),
    ("first", r"\b(?:initial(?:ly)?|original(?:ly)?|at first|to begin with|at the (?:start|outset))\b"),
    ("now", r"\b(?:now(?:adays)?|current(?:ly)?|these days|at (?:the moment|present)|still|so far|latest|most recent(?:ly)?)\b"),
    ("then", r"\b(?:did|was|were|had)\b|^(?:who|what) \w+ed\b"),
)  # fmt: skip


def kind_of(whole: str, core: str) -> Kind:
    """`core` is the question without its preamble, which alone can show who is being addressed."""
    whole, core = _plain(whole), _plain(core)
    for kind, pattern in _RULES:
        if re.search(pattern, core) or (kind in ("reply", "advice") and re.search(pattern, whole)):
            return kind
    return "fact"


def expected_of(core: str) -> Expected:
    core = _plain(core)
    return next((expected for expected, pattern in _EXPECTED if re.search(pattern, core)), "thing")


def moment_of(core: str) -> Moment | None:
    """Which of a slot's values is meant, if any word says so."""
    core = _plain(core)
    return next((moment for moment, pattern in _MOMENTS if re.search(pattern, core)), None)


def _plain(text: str) -> str:
    """In lower case, and with titles blanked: their words are no part of the question's grammar."""
    return re.sub(r"""(?<!\w)(?:"[^"]{1,90}"|'[^']{1,90}')(?!\w)""", "title", text).lower()
