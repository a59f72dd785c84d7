"""Publishers' tables, which are read with no options. To add a publisher, add its `Layout` here."""

import re
from dataclasses import dataclass, field

import polars as pl
from polars import col

from rollcall_cli.sources.column_names import has_columns


@dataclass(frozen=True)
class Layout:
    name: str
    header: str  # These columns, written between spaces, identify it. "a|b" asks for either.
    # Our columns, each as one of theirs ("a|b" takes the first that is there) or as an expression.
    # Columns with a common name need no entry. One of ours that begins with _ gives way to any other table's.
    columns: dict[str, str | pl.Expr] = field(default_factory=dict)
    ignores: str = ""  # The common names of these columns of ours mean something else here.
    words: str = ""  # These are its own words for the ways to vote, written as for --codes.
    title: str = ""  # The lines above the header must match this pattern. Its groups become columns.


PLAIN = Layout("plain", "")  # Any other table has this layout.
# A Congress opens on 3 January.
_GOVTRACK_CONGRESS = ((col("held").str.to_date() - pl.duration(days=2)).dt.year() - 1787) // 2
_GOVTRACK_BILL = col("asked").str.extract(r"\b((?:H\.R|S|[HS]\. ?(?:J\. ?|Con\. ?)?Res)\. ?\d+)")
_TORONTO_TURN = pl.int_range(pl.len()).over("first_name", "last_name", "date_time", "motion_type", "vote_description")

LAYOUTS = (
    # A file for each division, from votes.parliament.uk.
    Layout(
        "uk-commons",
        "member party vote",
        {"name": "member", "date": pl.format("{}-{}-{}", "yyyy", "mm", "dd"), "title": "heading"},
        title=r"Division Number:\W*(?P<number>\d+)\s+Division Date:\W*(?P<dd>\d\d?)/(?P<mm>\d\d?)/(?P<yyyy>\d{4}).*"
        r"(?:\n(?!Aye Count)(?P<heading>.+))?",
    ),
    # A file for each vote, from ourcommons.ca, and the list of votes that dates them.
    Layout(
        "canada-commons",
        "member_of_parliament member_voted paired",
        {
            "name": col("member_of_parliament").str.replace(r"\s*\(.*\)$", ""),
            "district": col("member_of_parliament").str.extract(r"\((.*)\)$"),
            "choice": pl.coalesce("member_voted", "paired"),
        },
        words="present=Yea/Nay",
    ),
    Layout(
        "canada-commons",
        "parliament session vote_number yeas nays !vote|member_voted",
        {"rollcall_id": pl.format("{}-{}-{}", "parliament", "session", "vote_number")},
    ),
    # The yearly files of dadosabertos.camara.leg.br: votacoesVotos, votacoes and votacoesProposicoes.
    Layout(
        "brazil-chamber",
        "id_votacao voto deputado_id",
        {
            "rollcall_id": "id_votacao",
            "_date": col("data_hora_voto").min().over("id_votacao"),  # A vote may run past midnight.
            "term": "deputado_id_legislatura",
            "member_id": "deputado_id",
            "name": "deputado_nome",
            "party": "deputado_sigla_partido",
            "state": "deputado_sigla_uf",
        },
        # Article 17 keeps the chair from voting. A secret ballot is published blank.
        words="present=Obstrução,Branco;absent=Artigo 17,Art. 17;out=blank",
    ),
    Layout(
        "brazil-chamber",
        "id data sigla_orgao aprovacao",
        {
            "rollcall_id": "id",
            "date": "data",
            "committee": pl.when(col("sigla_orgao") != "PLEN").then("sigla_orgao"),
            "question": "ultima_abertura_votacao_descricao",  # The column `descricao` would give away the outcome.
            "passed": "aprovacao",
        },
    ),
    Layout(
        "brazil-chamber",
        "id_votacao proposicao_titulo proposicao_ementa",
        {"rollcall_id": "id_votacao", "_bill_id": "proposicao_titulo", "_subject": "proposicao_ementa"},
    ),
    # A file for each vote. The Vice President, who breaks a tie, has "--" for an id.
    Layout(
        "govtrack",
        "person state district vote name party",
        {
            "date": "held",
            "question": "asked",
            "term": _GOVTRACK_CONGRESS,
            "bill_id": pl.format(
                "{}-{}", _GOVTRACK_BILL.str.replace_all(r"\W", "").str.to_lowercase(), _GOVTRACK_CONGRESS
            ),
            "member_id": "person",
            "name": col("name").str.replace_all(r"^(Rep|Sen|Del|Commish)\. | \[.*\]$", ""),
            "choice": pl.when(col("person") != "--").then("vote").otherwise(pl.lit("not a member")),
            "tie_break": col("vote").filter(col("person") == "--").first(),
        },
        title=r"(?P<chamber>House|Senate) Vote #(?P<number>\d+) (?P<held>\d{4}-\d\d-\d\d).*? - (?P<asked>.*)",
    ),
    # The votes, event items and events of Legistar's web service. Only an event has the day of the vote.
    Layout(
        "legistar",
        "vote_event_item_id vote_person_name vote_value_name",
        {
            "rollcall_id": "vote_event_item_id",
            "member_id": "vote_person_id",
            "name": "vote_person_name",
            "choice": "vote_value_name",
        },
        ignores="result",  # VoteResult is a code for the ballot.
        words="absent=Suspended,blank",
    ),
    Layout(
        "legistar",
        "event_item_id event_item_event_id",
        {
            "sitting": "event_item_event_id",
            "bill_id": "event_item_matter_file",
            "title": "event_item_title",
            "mover_id": "event_item_mover_id",
            "result": "event_item_passed_flag_name",
        },
    ),
    Layout(
        "legistar",
        "event_id event_date event_body_name",
        {"sitting": "event_id", "date": "event_date", "committee": "event_body_name"},
    ),
    # Votes have no id, and an item may be voted on several times in one minute with one result.
    Layout(
        "toronto",
        "first_name last_name committee date_time motion_type vote vote_description",
        {
            "threshold": pl.when(col("vote_description").str.contains("(?i)^two.thirds")).then(pl.lit("2/3")),
            "_turn": col("vote_description").fill_null("") + _TORONTO_TURN.cast(pl.String),
        },
    ),
    # Voeten's data set, where `member` is a flag, and the UN Digital Library's.
    Layout(
        "un-general-assembly",
        "rcid ccode vote country|countryname",
        {"member_id": "ccode", "name": "countryname|country", "title": "descr|short"},
        words="yea=1;present=2;nay=3;absent=8;out=9",
    ),
    Layout(
        "un-general-assembly",
        "undl_id ms_code|ms_codes ms_vote|ms_votes",
        {"member_id": "ms_code|ms_codes", "name": "ms_name|ms_names", "choice": "ms_vote|ms_votes"},
        words="present=A;absent=X,blank",
    ),
)


def layout_of(names: set[str], above: str) -> tuple[Layout, dict[str, str]]:
    """The layout of a table with these columns and this text above its header, and what that text says."""
    for layout in LAYOUTS:
        if has_columns(names, layout.header) and (match := re.search(layout.title, above)):
            return layout, match.groupdict()
    return PLAIN, {}
