"""The states' usual words for their motions, and what a yea on each does."""

import re
from functools import lru_cache
from typing import NamedTuple


class Step(NamedTuple):
    motion: str  # This is one of MOTIONS.
    question: str | None  # It is the same whichever way the vote went.
    yea: str  # This says what a yea does.


YEA = {
    "passage": "backs the bill",
    "suspension": "backs the bill",
    "conference-report": "backs the agreed text",
    "concur": "accepts the other chamber's changes",
    "veto-override": "overrides the veto",
    "amendment": "adopts the amendment",
    "table": "sets the bill aside",
    "recommit": "sends the bill back",
    "proceed": "brings the bill up",
    "nomination": "confirms",
    "other": "not known",
}
NO_SIDE = "settles procedure"
UNKNOWN = Step("other", None, YEA["other"])

_SPELLED = r"(?<!constitutional )\b(amendments?|amdt?s?|amend|substitut(e|ion))\b"
# Clerks also name an amendment by its number alone: AM12, HFA 1, Cah-5, "A1 Alder", "2025 A136", "(L.005)".
_NUMBERED = r"\b(am|[hs]?fa) ?\d+\b|\b[chs][a-z]?[hs]-\d+|adopt [hs]c[sa]\b|^a\d+ [a-z]{2}(?!ird)|\d,? a\d+$"
_NUMBERED += r"|\([a-z]?\.\d{3}\)"
_AMENDMENT = f"({_SPELLED}|{_NUMBERED})"
_BODY = r"(\W|\d|\b(the|in|by|of|house|senate|assembly|second|origin|bill|floor|vote|sequence|seq|as|amended)\b)*"
_CHAMBER = r"(house|senate|assembly)"
_NOT_PASSED = r"(\W+(not|motion|failed))*"
_CONCUR = "Concurrence in the other chamber's amendments"
# The first match wins, so a motion about another motion comes before that one. A past tense is an outcome:
# "Nonconcurred in" is a motion to concur that failed, whereas "Nonconcur" is a motion of its own.
_RULES = (
    ("procedural", "Motion to table another motion", r"\btable (the |a )?motion to (take|remove|lift)"),
    ("procedural", "Order of business", r"\btable all bills|\breading perm\b|\bbyd scp\b"),
    # Arizona's Rules committees say only whether a bill is constitutional and proper for consideration.
    ("procedural", "Review of the bill's form", r"\bc&p\b|\bpfca?\b"),
    ("passage", "Committee report", r"committee action \((dp|failed|[\d/]+\))"),
    ("proceed", "Motion to take from the table",
     r"(remov|tak|lift)\w* (\w+ )?(from|off) (the )?tab|\buntable|overturn (the )?(itl|inexped)", "revives the bill"),
    ("procedural", "Motion to table a reconsideration", r"reconsider.*\btabl|\btabl.*reconsider", "lets a vote stand"),
    ("passage", "Passage", r"^(?!.*motion).*(final passage\W+reconsider|reconsideration\W+final passage)"),
    ("procedural", "Motion to reconsider",
     r"(?<!upon )(?<!\bon )(?<!after )\breconsider(ation|ed)?\b(?!\W+(of )?veto)|\brecon\b|"
     r"(rescind|reconsider)\w* prev"),
    ("previous-question", "Previous question", r"prev(ious question| \?)|\bcall the question"),
    ("table", "Motion to sustain the veto", r"\bsustain (the )?(governor'?s )?veto", "upholds the veto"),
    ("procedural", "Ruling of the chair",
     r"(ruling|decision) of (the )?(chair|speaker|president)|point of order|germane|(^|: )appeal\b|constitutionality"),
    ("table", "Motion to table an amendment",
     rf"\b(tabl|reject\b|kill\b|postpon|i?pp\b).*{_AMENDMENT}(?<!amendments)|{_AMENDMENT}.*\b(tabl|indef)",
     "sets the amendment aside"),
    ("table", "Motion to table", r"\btabl(e|ed|ing)\b"),
    ("table", "Motion to kill",
     r"inexpedient|\b(itl|ontp|dnp)\b|(ought|do|shall|should|to) not (to )?pass|(^|to |be )kill(ed)?\b|"
     r"(?<!after the )enacting (clause|words)|41st legislative day|motion to (deny|reject)$|negative recommendation|"
     r"unfavorabl|adverse(ly| report)|stri(ke|king|cken) from (the )?(docket|calendar)|"
     r"\breject (the )?bill|bill be rejected|\bnot be (now )?read\b|"
     r"to not adopt\b(?!.*(amend|conference|report))", "kills the bill"),
    ("table", "Motion to postpone indefinitely",
     r"indef\w*\.? (postpone|pp)|postpone\w* (\S+ ){0,4}indef|pass(ed)? by indef|\b(ipp|pbi)\b", "kills the bill"),
    ("table", "Motion to refer for study",
     r"(interim|further|summer|for|sen[dt] to) study|carry over(?! to the call)|continued? (to \d{4}|the bill)|"
     r"(retain|hold|held|left)\w* in committee",
     "shelves the bill"),
    ("cloture", "Cloture", r"cloture"),
    ("procedural", "Quorum call", rf"quorum|attendance|call of the {_CHAMBER}"),
    ("concur", "Concurrence in the governor's amendments",
     r"(governor'?s|executive) (proposed )?(amend|recommend)|accept\w* (the )?amendatory veto",
     "accepts the governor's changes"),
    ("veto-override", "Veto override", r"\bveto|overrid|notwithstanding the (governor|objection)"),
    ("procedural", "Motion to reject a conference report",
     r"\b(reject|refuses? to (adopt|accept)|to not adopt) (the )?(conference|cc\b)|report adhere",
     "refuses the agreed text"),
    ("procedural", "Motion to reject a committee's report", r"\breject (the )?committee report", "refuses the report"),
    ("conference-report", "Conference report",
     r"\b(conf(erence|\.)? (comm\S* )?|cofc |cc? )(rep|rpt)|\bccr\b|repass.* by conference|"
     r"adopt (the )?(\w+ )?report of (the )?(\w+ )?conference"),
    ("procedural", "Motion not to concur",
     rf"\b(non[- ]?|not ?|refuses? to )(concur(rence)?|cncr)\b|\b(insist|adhere|disagree|refuses? to recede)\b|"
     rf"\breject (the )?{_CHAMBER} amend",
     "refuses the other chamber's changes"),
    ("passage", "Repassage", r"^(?!.*concur).*\bre-?pass(ed|age)?\b"),
    ("amendment", "Amendment", r"(passage|approval) of (\w+ )?amendment"),
    # In Rhode Island, Montana and Wisconsin, to concur in the other chamber's bill is to pass it.
    ("passage", "Passage", r"passage in concurrence|be concurred in"),
    ("passage", "Third reading", rf"^3rd reading{_NOT_PASSED} concur\w*{_NOT_PASSED}$|third time and concurred in"),
    ("passage", "Second reading", rf"^2nd reading{_NOT_PASSED} concur\w*( as amended)?{_NOT_PASSED}$"),
    ("concur", _CONCUR,
     rf"concur(?!rent)|recede|agree[ds]? (to )?(the )?(({_CHAMBER}|sen) (am|sub)|[hs](am|sub)\b)|"
     rf"^3rd reading (not )?passed as amended by|"
     rf"{_CHAMBER} (amendments?|substitute) (agreed to|rejected) by {_CHAMBER}"),
    ("procedural", "Motion for a conference", r"\bcofc\b|conference|conferee|accede"),
    ("suspension", "Passage under suspension of the rules", r"suspend (the )?rules? and (pass|adopt)"),
    ("passage", "Third reading", r"(2nd|second) (&|and) (3rd|third) readings"),
    ("passage", "Passage", r"final action\W+substitute"),
    ("passage", "Passage", r"ought to (pass|be adopted|adopt)|\botp(-?am?)?\b|\bdo pass\b|\bdpa\b"),
    ("passage", "Committee report",
     r"\bfavorabl|^reported (from|with|out)|failed to report|committee report(?!.*amend)"),
    ("procedural", "Motion to suspend the rules",
     r"\b(suspend|waive)\b|(?<!under )(?<!on )\bsuspension\b|rules? suspended(?!.*(pass|reading))|dispense"),
    ("proceed", "Motion to discharge",
     r"discharge|(withdr[ae]w|recall|take|pull)\w* (from committee|and (be )?placed? on)"),
    ("recommit", "Motion to recommit",
     r"(return|sen[dt])\w* (back )?to committee|"
     r"re-?commit|\b(commit|be committed)\b|(?<!introduced and )\b(re-?)?refer(red|ral)?\b"),
    ("procedural", "Motion to postpone",
     r"postpone|\bbracket|by for the day|\b(la(y|id)|carry) over|\bdefer|\b(held|hold) on\b|"
     r"\bpass(ed)? (over\b|on file|(and|&) retain|temporarily)|temporarily pass"),
    ("procedural", "Order of business",
     r"remov\w* (\w+ )?from (\w+ ){0,3}calendar|(return|revert)\w* to (\w+ reading|select file|general file)"),
    ("procedural", "Special order", r"(?<!passage )special order"),
    ("procedural", "Motion to limit debate", r"(limit|close|cease|end|extend)\w* (of )?debate"),
    ("procedural", "Motion to divide the question", r"\bdivide\b|division of (the )?question"),
    ("procedural", "Immediate effect",
     r"(motion for|to give( it)?) immediate effect|reading effective date|^effective (from|date)"),
    ("proceed", "Motion to take up",
     r"\bintroduc(ed|tion)\b|budget isolation|\b[hs]?bir\b|to (proceed|take up|consider)\b"),
    ("adjourn", "Motion to adjourn", r"adjourn|\brecess\b"),
    ("nomination", "Confirmation", r"confirm|nominat|appointment|advice and consent"),
    ("amendment", "Amendment", rf"{_AMENDMENT}|(^|: )amended$|bill be amended|after the enacting"),
    ("passage", "Third reading", r"(third|3rd) (reading|time|consideration)"),
    ("passage", "Second reading", r"(second|2nd) (reading|time|consideration)"),
    ("passage", "Passage",
     r"\bpass(age)?\b|\bpassed\b(?<!motion passed)|\benact(ed|ment)?\b|"
     r"final (reading|action|vote|adoption|consideration)|"
     r"(fourth|4th) reading|be (engrossed|adopted)|perfect(ed|ion)|enrollment and review|\be&r\b|"
     r"given immediate effect|(consent|local|uncontested) calendar|special consent|"
     r"resolution (\w+ )?(adopted|failed)|(resolution|memorial)s (res|mem)|uncontested resolutions|"
     r"adopt\w* (of )?(the )?((\w+ )?resolution|constitutional amendment)|"
     # An outcome alone is the bill's. If "Passed" were known and "Failed" not, the motion would tell the result.
     rf"^{_BODY}(failed( of adoption)?|defeated|lost|(not )?adopted|rejected|adoption){_BODY}$"),
    ("procedural", "Immediate effect", r"immediate effect|emergency|effective date"),
    ("procedural", "Order of business", r"to engross|transmit|co-?sponsor|order of (the day|business)"),
)  # fmt: skip
_STEPS = [
    (re.compile(pattern, re.IGNORECASE), Step(motion, question, yea[0] if yea else YEA.get(motion, NO_SIDE)))
    for motion, question, pattern, *yea in _RULES
]
# What the vote is not on: how the bill stands, the chamber, the roll's number and its tally, and tables of other kinds.
_ASIDE = re.compile(
    r"\b(with(out)? |w/ ?|by )(\w+ )?(amend(ment)?s?|amdts?|substitute)\b|\bw/ ?scs.*|^\([hs]\) |"
    r"\b(roll( call)?|rcs?|rv|rsn) ?(#|no\.)? ?\d+|\(\d+-y .*|\byeas?: ?\d.*|"
    r"\b(water|tax|rate|mortality|salary) tables?\b|\btable (of contents|games?)\b",
    re.IGNORECASE,
)
_REPORT = re.compile(r"\breport|recommend|favorabl|\bcommittee vote", re.IGNORECASE)
_NUMBER = re.compile(r"(# ?)?\b(?!\d(st|nd|rd|th)\b)\d\w*")
_LONGEST = 400  # Only this many characters are read, since what follows is the text of a journal.


@lru_cache(maxsize=4096)
def step_of(wording: str) -> Step:
    text = _ASIDE.sub("", " ".join(wording.split())[:_LONGEST]).strip()
    return next((step for pattern, step in _STEPS if pattern.search(text)), UNKNOWN)


def shape_of(wording: str) -> str:
    """The wording with a # for each number, so that the votes that are worded alike can be counted together."""
    return _NUMBER.sub("#", " ".join(wording.split()))


def committee_step_of(wording: str) -> Step:
    """A committee that sends a bill onward, to the floor or to the next committee, has voted for it."""
    step = step_of(wording)
    if step.motion in ("table", "conference-report"):
        return step
    if re.search(r"\badopt amendment|report an amendment", wording, re.IGNORECASE):
        return step_of("Amendment")
    # A report may go on to name its amendments, which would otherwise be taken for the motion.
    is_report = step.motion in ("passage", "recommit") or _REPORT.search(wording)
    return Step("passage", "Committee report", YEA["passage"]) if is_report else step
