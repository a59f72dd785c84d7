"""Conventions of the US Congress that all its sources share: ids, parties, states and thresholds."""

import datetime as dt
import re
from functools import lru_cache

from rollcall_cli.data.names import join_text, split_label
from rollcall_cli.sources.conventions.motions import motion_of
from rollcall_cli.sources.records import Mention

QUORUM_CALLS = "quorum calls"
ELECTIONS = "elections, where ballots name candidates"
ID_SCHEMES = ("bioguide", "lis", "thomas", "icpsr")
CHAMBERS = {"h": "house", "s": "senate"}
TERRITORIES = ("AS", "DC", "GU", "MP", "PR", "VI")
ROLLCALL_ID = re.compile(r"[hs](\d+)v?-(\d+)\.(\w+)")  # A "v" marks a vote that Voteview numbered, and not the clerk.
_MEASURE = re.compile(r"(hr|hres|hjres|hconres|s|sres|sjres|sconres)0*(\d+)")
_AFTER_QUESTION = re.compile(
    r"\s*(\(|Re:|S\.\s?(Amdt|Res|J\.|Con|\d)|H\.\s?(R\.|J\.|Con|Res)|PN\d|Treaty Doc).*", re.DOTALL
)
_WAIVER = re.compile(
    r"(on )?(the )?(([\w'-]+ )?motion to )?waive\b.*(budget|\bC?BA\b|point of order|section)"
    r"|budget (act )?waiver",
    re.I,
)
# An amendment to the Constitution, or the expulsion of a member. A rule for debating either opens with other words.
_TWO_THIRDS = re.compile(
    r"^(?!providing for (the |further )*consideration).*(proposing an? .*amendment to the constitution"
    r"|(expel(ling)?|expulsion of) (rep(resentative|\.)|sen(ator|\.)|congress(wo)?man)"
    r"|(expel\w*|expulsion) .*from the (united states |u\.s\. )?(house|senate|congress)\b)",
    re.IGNORECASE,
)
_PARTIES = {"democrat": "D", "democratic": "D", "republican": "R", "independent": "I", "id": "I"}
_PARTIES |= {"independent democrat": "I", "libertarian": "L"}
_STATES = (
    "AL Alabama,AK Alaska,AZ Arizona,AR Arkansas,CA California,CO Colorado,CT Connecticut,DE Delaware,"
    "FL Florida,GA Georgia,HI Hawaii,ID Idaho,IL Illinois,IN Indiana,IA Iowa,KS Kansas,KY Kentucky,"
    "LA Louisiana,ME Maine,MD Maryland,MA Massachusetts,MI Michigan,MN Minnesota,MS Mississippi,MO Missouri,"
    "MT Montana,NE Nebraska,NV Nevada,NH New Hampshire,NJ New Jersey,NM New Mexico,NY New York,"
    "NC North Carolina,ND North Dakota,OH Ohio,OK Oklahoma,OR Oregon,PA Pennsylvania,RI Rhode Island,"
    "SC South Carolina,SD South Dakota,TN Tennessee,TX Texas,UT Utah,VT Vermont,VA Virginia,WA Washington,"
    "WV West Virginia,WI Wisconsin,WY Wyoming,AS American Samoa,DC District of Columbia,GU Guam,"
    "MP Northern Mariana Islands,PR Puerto Rico,VI Virgin Islands"
)
STATE_CODES = {entry[3:].lower(): entry[:2] for entry in _STATES.split(",")}


def session_year(congress: int, session: int) -> int:
    """The year a session opened, which names it even for votes held the next January."""
    return 1786 + 2 * congress + session


def rollcall_id(chamber: str, number: int | str, congress: int, year: int | str) -> str:
    return f"{chamber[0]}{number}-{congress}.{year}"


def measure(text: str | None, congress: int | str) -> tuple[str | None, str | None]:
    """The bill id and measure type for "H R 21", "S.J.Res. 4" or "HR1"; None for anything else."""
    match = _MEASURE.fullmatch(re.sub(r"[\s.]", "", text or "").lower())
    return (f"{match[1]}{match[2]}-{congress}", match[1]) if match else (None, None)


def roll_number(action: str | None) -> int | None:
    """The roll call that an action names: "(Roll no. 213)", "Record Vote Number: 8"."""
    match = re.search(r"(?:Roll(?: ?call)?(?: Vote)? No|Record Vote N(?:o|umber))[.:\s]*(\d+)", action or "", re.I)
    return int(match[1]) if match else None


def day_of(time: str) -> dt.date:
    return dt.date.fromisoformat(time.strip()[:10])


def senate_amendment(number: object, congress: int) -> str | None:
    """The id for "S.Amdt. 1296" or 1296."""
    match = re.search(r"[1-9]\d*", str(number or ""))
    return f"samdt{match[0]}-{congress}" if match else None


def party_code(party: str | None) -> str | None:
    return _PARTIES.get(party.lower(), party) if party else None


def district_code(district: int | str | None) -> str | None:
    """0 is a whole state. congress-legislators writes -1 where it does not know."""
    text = str(district).strip()
    return str(int(text)) if text.isdecimal() else None


def clean_id(scheme: str, value: object) -> str | None:
    """An id without padding; None for a blank or a placeholder such as 0000000."""
    text = str(value or "").strip().removesuffix(".0")
    if not text.strip("0"):
        return None
    return text.lstrip("0") if scheme in ("thomas", "icpsr") else text


def mention(
    scheme: str,
    member_id: object,
    label: str | None,
    state: str | None,
    party: str | None = None,
    *,
    chamber: str | None = None,
    congress: int | str | None = None,
    district: int | str | None = None,
) -> Mention:
    """A member as the clerks and the Library of Congress write them."""
    last, given = split_label(label or "")
    return Mention(
        scheme,
        clean_id(scheme, member_id),
        name=f"{given} {last}".strip() or None,
        last_name=last or None,
        state=state or None,
        party=party_code(party),
        district=district_code(district),
        chamber=chamber,
        term=str(congress) if congress else None,
    )


def threshold(stated: str | None, chamber: str, motion: str) -> tuple[str, str, bool]:
    """The fraction, its base, and whether it is assumed from the motion rather than stated."""
    assumed = stated not in ("1/2", "3/5", "2/3")
    usual = {"suspension": "2/3", "veto-override": "2/3", "treaty": "2/3", "cloture": "3/5"}
    if chamber == "senate":
        usual["impeachment"] = "2/3"
    fraction = usual.get(motion, "1/2") if assumed else str(stated)
    if chamber == "senate" and fraction == "3/5":
        return fraction, "seats", assumed
    if chamber == "senate" and motion in ("treaty", "impeachment"):
        return fraction, "present", assumed
    return fraction, "voting", assumed


def hidden_threshold(chamber: str, motion: str, question: str | None, subject: str | None) -> str | None:
    """The fraction that a vote needs for what it is about, where its kind of motion alone would need a majority."""
    if chamber == "senate" and any(_WAIVER.match(text or "") for text in (question, subject)):
        return "3/5" if motion != "table" else None
    if motion in ("passage", "concur", "conference-report", "other") and _TWO_THIRDS.search(subject or ""):
        return "2/3"
    return None


def senate_author(title: str | None) -> str | None:
    """The words that name the author in "Motion to Table Van Hollen Amdt. No. 3402"."""
    match = re.search(r"((?:[\w'-]+ )?[\w'-]+) (?:Amdt|Amendmen|Substitute|Motion to)", title or "")
    return match[1] if match else None


def senate_question(text: str) -> str:
    """The motion alone, from "On the Amendment S.Amdt. 3303 to H.R. 1 (Title)"."""
    return _AFTER_QUESTION.sub("", text)


def senate_motion(question: str | None, title: str | None) -> str:
    """The Senate asks "On the Motion" of many motions, and says which in the title."""
    if (question or "").strip().lower() == "on the motion" and title and "motion" in title[:40].lower():
        return motion_of(title.partition(" Re:")[0])
    return motion_of(question)


def senate_subject(title: str | None, purpose: str | None) -> str | None:
    stock = (purpose or "").startswith("No Statement of Purpose")
    return join_text(title, None if stock else purpose)


@lru_cache(maxsize=4096)
def motion_author(question: str | None) -> str | None:
    """The words that name the mover in "On Flake Motion to Instruct Conferees"."""
    match = re.match(r"(?:On )?(?!On |the )([A-Z][\w'-]+(?: of [\w ]+?)?) (?:Motion|Substitute)", question or "")
    return match[1] if match else None


def is_election(question: str | None) -> bool:
    return bool(re.search(r"election of (the )?speaker", question or "", re.IGNORECASE))
