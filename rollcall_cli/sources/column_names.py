"""What people call our columns, in tables of votes and in the lists that they type."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import polars as pl

_PERSON = "member legislator voter politician lawmaker representative senator deputy delegate mp mep councillor "
_PERSON += "councilor councilmember council_member alderman alderperson member_of_congress member_of_parliament "
_PERSON += "member_of_council attendee mandate rep"
_HELD = "roll_call rollcall poll division voting vote_event"


def _with(stems: str, endings: str) -> str:
    return " ".join(f"{stem}_{ending}" for stem in stems.split() for ending in endings.split())


# The likeliest name comes first. Underscores are optional, so `lastname` is `last_name`.
COMMON_NAMES = {
    "rollcall_id": f"{_with(_HELD, 'id')} rollcall roll_id vote_event_item_id event_item_id vote_id rcid "
    f"undl_id {_HELD}",
    "member_id": f"{_with('legislator voter mandate person politician mp mep', 'id')} bioguide_id bioguide people_id "
    "id_de_parliament ccode ms_code member legislator voter",
    "name": f"{_with(_PERSON, 'name label')} full_name person_name vote_person_name ms_name country_name "
    f"{_PERSON} person",
    "first_name": "first given_name given_names forename fname vorname",
    "last_name": "last surname family_name lname nachname",
    "choice": "vote position ballot vote_cast option vote_value vote_value_name vote_choice vote_option member_vote "
    "member_voted voted vote_position vote_beh ms_vote stimme voto rost",
    "party": "party_name party_affiliation political_party political_affiliation affiliation current_party "
    "party_text group political_group parliamentary_group party_group group_name faction fraction fraktion "
    "fraktion_gruppe fraction_label fraction_name faction_name ppg caucus party_abbrev party_code "
    "pty d_r r_d member_party voter_party person_party legislator_party",
    "state": "state_abbrev state_code state_name st province",
    "district": "district_number current_district voter_district constituency riding ward dist district_no",
    "date": f"{_with(f'vote {_HELD} meeting', 'date')} date_of_vote date_time vote_date_time voted_on timestamp datum "
    "field_poll_date voted_at held_on date_held date_voted sitting_date session_date fecha when",
    "number": f"{_with('roll_call vote division roll', 'number no num')} abstimmnr roll",
    "term": "congress parliament legislature_period elecper wahlperiode legislative_session session",
    "bill_id": "bill bill_identifier bill_number bill_no bill_num measure measure_id measure_number legislation",
    "title": f"bill_title {_with(f'vote {_HELD}', 'title label')} bill_name division_name agenda_item_title item_title "
    "agenda_description item_description",
    "motion": "motion_type",
    # These two only tell roll calls apart.
    "sitting": "sitting_number sitzungnr meeting_id meeting_number year session_year",
    "item": "agenda_item agenda_item_number agenda_item_num agenda_item_id item_id item_number meeting_item_number "
    "motion_id resolution resolution_number ordinance ordinance_number file_number",
    "subject": "vote_subject",
    "question": "vote_question motion_text meaning_yes yes_means",
    "meaning_no": "no_means",
    "result": "vote_result vote_outcome outcome decision action_taken",
    "introduced": "introduced_date date_introduced introduction_date",
    "sponsor_id": "sponsor sponsors primary_sponsor lead_sponsor sponsor_name author",
    "cosponsors": "cosponsor",
    "mover_id": "mover moved_by",
}


@lru_cache(maxsize=1024)
def _spellings(column: str, others: str) -> list[str]:
    return [name.replace("_", "") for name in (column, *others.split())]


def renames(columns: Iterable[str], wanted: Sequence[str], others: Mapping[str, str] = COMMON_NAMES) -> dict[str, str]:
    """Which of a table's columns stands for each wanted one that it lacks. Earlier wanted columns choose first."""
    present = set(columns)
    free = {column.replace("_", ""): column for column in sorted(present.difference(wanted))}
    found = {}
    for column in wanted:
        if column not in present:
            spelling = next((name for name in _spellings(column, others.get(column, "")) if name in free), None)
            if spelling:
                found[free.pop(spelling)] = column
    return found


def has_columns(names: set[str], needed: str) -> bool:
    """`needed` lists columns between spaces. "a|b" asks for either, and "!a" for its absence."""
    return all(names.isdisjoint(re.findall(r"\w+", item)) == item.startswith("!") for item in needed.split())


def with_full_names(table: pl.DataFrame) -> pl.DataFrame:
    """Make `name` of a first and a last name. Beside a first name alone, `name` may be only the surname."""
    if "first_name" in table and "last_name" not in table and "name" in table:
        is_whole = pl.col("name").str.contains(pl.col("first_name"), literal=True).fill_null(True)
        joined = pl.concat_str("first_name", "name", separator=" ")
        return table.with_columns(name=pl.when(is_whole).then("name").otherwise(joined))
    parts = [column for column in ("first_name", "last_name") if column in table]
    if not parts:
        return table
    joined = pl.concat_str(parts, separator=" ", ignore_nulls=True).replace("", None)
    return table.with_columns(name=pl.coalesce("name", joined) if "name" in table else joined)
