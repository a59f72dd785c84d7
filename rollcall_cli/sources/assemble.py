"""Build the corpus from what the readers collected."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import msgspec
import numpy as np
import polars as pl

from rollcall_cli.data.corpus import SCHEMAS, Corpus
from rollcall_cli.data.misdated import misdated
from rollcall_cli.data.vocabulary import CHOICES
from rollcall_cli.errors import RollcallError
from rollcall_cli.files import limits
from rollcall_cli.sources.bill_tables import bill_tables, over_earlier, pack
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.conventions.motions import is_rule
from rollcall_cli.sources.formats import committees
from rollcall_cli.sources.linking.amendments import link_amendments
from rollcall_cli.sources.linking.identity import BY_NAME, Directory, Key
from rollcall_cli.sources.linking.merge import by_seat, choose_rollcalls, collapse_repeats
from rollcall_cli.sources.linking.movers import MoverFinder, name_movers, name_senate_motions
from rollcall_cli.sources.records import Mention, RollCall
from rollcall_cli.sources.report import IngestReport
from rollcall_cli.sources.terms import roster_terms, sitting_or_elected, with_terms_from_rolls


def assemble(collector: Collector, named: dict[str, str]) -> Corpus:
    """Identify the people, keep each bill, roll call and ballot once, and link them to each other.

    `named` is the user's map from written names to member ids.
    """
    report = collector.report
    mentions = list(collector.mentions)
    directory = Directory(collector.people, mentions, named)
    # Members are numbered in the order of their ids, so sorting by number sorts by id.
    keys = sorted(set(directory.keys), key=directory.member_ids.__getitem__)
    members = [directory.member_ids[key] for key in keys]
    number_of = {key: number for number, key in enumerate(keys)}
    member_of = pl.Series([number_of[key] for key in directory.keys], dtype=pl.UInt32)
    member_ids = pl.Series(members, dtype=pl.String)

    # The bills have a report of their own, so that the order of remarks does not depend on the quicker thread.
    bills_report = IngestReport()
    collector.packed_bills.append(pack(collector.bills, bills_report))
    with ThreadPoolExecutor(1) as pool:
        joined = pool.submit(bill_tables, collector.packed_bills, member_of, member_ids, bills_report)
        choice_of = pl.Series([CHOICES.index(choice) for _, choice in collector.values], dtype=pl.UInt8)
        ballots = by_seat(collector.ballots(), member_of, choice_of)
        collector.forget_ballots()
        ballots = collapse_repeats(ballots, collector.rollcalls, members, report)
        kept = choose_rollcalls(collector, ballots, members)
        rollcalls = [collector.rollcalls[index] for index in kept]
        ballots, bounds = _in_order(ballots, kept)
    tables = joined.result()
    report.extend(bills_report)
    collector.packed_bills.clear()
    renamed = {old: members[member_of[mention]] for old, mention in collector.earlier_members.items()}
    if collector.earlier_bills:
        tables = over_earlier(tables, collector.earlier_bills, renamed)
    _link_bills(rollcalls, tables["bills"], report)
    amendments = [
        (*msgspec.structs.astuple(entry)[:-1], None if entry.sponsor is None else members[member_of[entry.sponsor]])
        for entry in link_amendments(rollcalls, collector.amendments, report)
    ]
    tables["amendments"] = pl.DataFrame(amendments, SCHEMAS["amendments"], orient="row")
    name_movers(rollcalls, tables["actions"])
    name_senate_motions(rollcalls, tables["actions"])
    _link_movers(rollcalls, ballots["member"].to_numpy(), bounds, number_of, directory, mentions, report)

    tables["rollcalls"] = _rollcall_table(rollcalls)
    raw = pl.Series([value for value, _ in collector.values], dtype=pl.Categorical)
    tables["ballots"] = pl.DataFrame(
        {
            "rollcall_id": tables["rollcalls"]["rollcall_id"].cast(pl.Categorical).gather(ballots["rollcall"]),
            "member_id": member_ids.cast(pl.Categorical).gather(ballots["member"]),
            "choice": pl.Series(CHOICES, dtype=pl.Enum(CHOICES)).gather(ballots["choice"]),
            "raw": raw.gather(ballots["value"]),
            "party": _parties(ballots, rollcalls, directory, mentions),
        }
    )
    stretches = _stretches(ballots.with_columns(tables["ballots"]["party"]), tables["rollcalls"], member_ids)
    _report_identities(stretches, directory, mentions, set(collector.earlier_members), report)
    tables["committees"] = _committee_table(collector, member_ids.gather(member_of), renamed)
    listed = roster_terms(collector, directory, renamed)
    tables["terms"] = with_terms_from_rolls(listed, stretches.filter(~pl.col("committee")), directory, mentions)
    tables["members"] = _member_table(directory, tables, stretches, sitting_or_elected(listed, tables["rollcalls"]))
    tables["terms"] = tables["terms"].join(tables["members"], on="member_id", how="semi", maintain_order="left")
    voters = stretches["member_id"].unique().implode()
    partyless = tables["members"].filter(pl.col("party").is_null(), pl.col("member_id").is_in(voters))
    report.warn("voters with no party (add a table of members)", *partyless["member_id"])
    tables["aliases"] = _alias_table(directory)
    return Corpus(**{name: table.lazy() for name, table in tables.items()})


def _in_order(ballots: pl.DataFrame, kept: list[int]) -> tuple[pl.DataFrame, np.ndarray]:
    """Return the kept roll calls' ballots, renumbered in that order, and the row where each roll call starts."""
    held, wanted = ballots["rollcall"].to_numpy(), np.array(kept, dtype=np.uint32)
    starts, ends = (np.searchsorted(held, wanted, side) for side in ("left", "right"))
    runs = [slice(0), *map(slice, starts.tolist(), ends.tolist())]
    columns = {column.name: column.to_numpy() for column in ballots.drop("rollcall")}
    ordered = {name: np.concatenate([column[run] for run in runs]) for name, column in columns.items()}
    ordered["rollcall"] = np.repeat(np.arange(len(kept), dtype=np.uint32), ends - starts)
    return pl.DataFrame(ordered), np.concatenate([[0], np.cumsum(ends - starts)])


def _link_bills(rollcalls: list[RollCall], bills: pl.DataFrame, report: IngestReport) -> None:
    bills = bills.filter(pl.col("bill_id").is_in({rollcall.bill_id for rollcall in rollcalls} - {None}))
    by_id = {bill_id: rest for bill_id, *rest in bills.select("bill_id", "measure_type", "title").iter_rows()}
    for rollcall in rollcalls:
        measure_type, title = by_id.get(rollcall.bill_id, (None, None))
        rollcall.measure_type = rollcall.measure_type or measure_type
        is_resolution = (rollcall.motion, rollcall.measure_type) == ("passage", "hres")
        if is_resolution and (is_rule(rollcall.subject) or is_rule(title)):
            rollcall.motion = "rule"
    on_bills = [rollcall.bill_id for rollcall in rollcalls if rollcall.bill_id]
    report.link("roll calls on a bill that has a record", sum(b in by_id for b in on_bills), len(on_bills))


def _link_movers(
    rollcalls: list[RollCall],
    seats: np.ndarray,
    bounds: np.ndarray,
    number_of: dict[Key, int],
    directory: Directory,
    mentions: list[Mention],
    report: IngestReport,
) -> None:
    finder = MoverFinder(directory, mentions, number_of)
    for position, rollcall in enumerate(rollcalls):
        key = None if rollcall.mover is None else directory.keys[rollcall.mover]
        if key is None and rollcall.author_line:
            key = finder.find(rollcall.author_line, seats[bounds[position] : bounds[position + 1]], rollcall.term)
        rollcall.mover_id = directory.member_ids[key] if key else None
    movers = [rollcall.mover_id for rollcall in rollcalls if rollcall.motion == "amendment"]
    report.link("amendments with a known mover", sum(map(bool, movers)), len(movers))


def _report_identities(
    stretches: pl.DataFrame, directory: Directory, mentions: list[Mention], earlier: set[str], report: IngestReport
) -> None:
    cast = Counter[int]()
    for index, count in stretches.select("mention", "ballots").rows():
        cast[index] += count
    schemes_with_roster = {scheme for scheme, _ in directory.listed}
    unmatched, ambiguous, no_bioguide, unlisted = (set[str]() for _ in range(4))
    for index, (mention, key) in enumerate(zip(mentions, directory.keys, strict=True)):
        if mention.id is None:
            report.link("ballots without an id matched by name", cast[index] * (key[0] != BY_NAME), cast[index])
        if key[0] == BY_NAME:
            label = f"{mention.name} ({mention.state})" if mention.state else str(mention.name)
            (ambiguous if len(directory.namesakes(mention)) > 1 else unmatched).add(label)
        elif key[0] in congress.ID_SCHEMES[1:]:
            no_bioguide.add(directory.member_ids[key])
        elif key not in directory.listed and key[0] in schemes_with_roster:
            unlisted.add(directory.member_ids[key])
    report.warn("names that fit several members, kept apart (settle them with --aliases)", *sorted(ambiguous))
    report.warn("names that fit no member, kept under the name (settle them with --aliases)", *sorted(unmatched))
    report.warn("members without a bioguide id (add congress-legislators)", *sorted(no_bioguide))
    report.warn("members missing from the roster, kept with their ballots", *sorted(unlisted - earlier))


def _parties(
    ballots: pl.DataFrame, rollcalls: list[RollCall], directory: Directory, mentions: list[Mention]
) -> pl.Series:
    """Return the party written on each ballot, or else the roster's for that day."""
    people = [directory.people[key] for key in directory.keys]
    dated = [not m.party and len({s.party for s in p.service}) > 1 for m, p in zip(mentions, people, strict=True)]
    usual = [m.party or directory.roster_party.get(key) for m, key in zip(mentions, directory.keys, strict=True)]
    parties = pl.Series(usual, dtype=pl.String).cast(pl.Categorical).gather(ballots["mention"])
    if not any(dated):
        return parties
    rows = pl.Series(dated).gather(ballots["mention"]).arg_true()
    pairs = ballots[rows].select("mention", "rollcall").iter_rows()
    on_the_day = [directory.party_on(directory.keys[mention], rollcalls[held].date) for mention, held in pairs]
    return parties.cast(pl.String).scatter(rows, pl.Series(on_the_day, dtype=pl.String)).cast(pl.Categorical)


def _rollcall_table(rollcalls: list[RollCall]) -> pl.DataFrame:
    for rollcall in rollcalls:
        if len(rollcall.question or "") + len(rollcall.subject or "") > limits.MAX_FIELD_CHARACTERS:
            raise RollcallError(
                f"Roll call {rollcall.rollcall_id[:80]} has more than {limits.MAX_FIELD_CHARACTERS:,} characters "
                "of text. Shorten it, or leave the file out."
            )
    schema = SCHEMAS["rollcalls"]
    return pl.DataFrame({name: [getattr(rollcall, name) for rollcall in rollcalls] for name in schema}, schema)


def _stretches(ballots: pl.DataFrame, rollcalls: pl.DataFrame, member_ids: pl.Series) -> pl.DataFrame:
    """Return the first and last day of each mention's ballots in a chamber, term and party, the latest last."""
    where = ("chamber", "term", "committee")
    wrong = pl.col("rollcall_id").is_in(misdated(rollcalls.lazy())["rollcall_id"].implode())
    # A wrong date must not stretch anyone's term, so the date of the next roll call stands in for it.
    date = pl.when(~wrong).then("date").backward_fill().forward_fill().over("chamber", "term")
    rollcalls = rollcalls.with_columns(date=pl.coalesce(date, "date"))
    by_date = rollcalls.select(*where, "date").with_row_index().sort("date", "index").with_row_index("rank")
    held = by_date.sort("index").select("rank", place=pl.col("rank").min().over(where))
    spans = (
        ballots.lazy()
        .select("mention", "member", "party", *(pl.lit(column).gather(pl.col("rollcall")) for column in held))
        .group_by("mention", "member", "party", "place")
        .agg(first=pl.col("rank").min(), last=pl.col("rank").max(), ballots=pl.len())
        .sort("last", "mention")
        .collect(engine="streaming")
    )
    return by_date[spans["last"]].select(
        *where,
        spans["mention"],
        spans["ballots"],
        spans["party"].cast(pl.String),
        member_id=member_ids.gather(spans["member"]),
        start=by_date["date"].gather(spans["first"]),
        end="date",
    )


def _committee_table(collector: Collector, member_of: pl.Series, renamed: dict[str, str]) -> pl.DataFrame:
    """A list of members that is read again replaces the earlier one whole, since people leave committees."""
    earlier = [] if collector.earlier is None else collector.earlier.committees.collect().rows()
    names = {row[0]: row[1:3] for row in (*earlier, *collector.committees)}
    seats = [(committee, member_of[mention], role) for committee, mention, role in collector.committee_seats]
    was_read = bool(seats) or committees.NO_MEMBERS in collector.report.files
    if not was_read:
        seats = [(committee, renamed[member], role) for committee, _, _, member, role in earlier]
    unnamed = sorted({committee for committee, _, _ in seats} - names.keys())
    collector.report.warn("committees known only by their code (add committees-current)", *unnamed)
    if collector.committees and not (seats or was_read):
        collector.report.skip("committees without members (add committee-membership-current)", *names)
    names |= {code: (code, congress.CHAMBERS.get(code[:1].lower(), "joint")) for code in unnamed}
    rows = [(committee, *names[committee], member, role) for committee, member, role in seats]
    table = pl.DataFrame(rows, SCHEMAS["committees"], orient="row")
    return table.unique(("committee_id", "member_id"), keep="last", maintain_order=True)


def _member_table(
    directory: Directory, tables: dict[str, pl.DataFrame], stretches: pl.DataFrame, seated: pl.Series
) -> pl.DataFrame:
    """Return those who vote, sponsor, move something or hold a seat, each with the party of their latest ballot."""
    party = dict(stretches.drop_nulls("party").select("member_id", "party").rows())
    # One who moved to the other chamber left their district behind.
    latest = tables["terms"].filter(pl.col("chamber") == pl.col("chamber").last().over("member_id"))
    district = dict(latest.drop_nulls("district").select("member_id", "district").rows())
    active = {
        *seated,
        *stretches["member_id"],
        *tables["bills"]["sponsor_id"].unique(),
        *tables["cosponsors"]["member_id"].unique(),
        *tables["amendments"]["sponsor_id"].unique(),
        *tables["committees"]["member_id"].unique(),
        *tables["rollcalls"]["mover_id"].unique(),
    }
    in_senate = dict(tables["terms"].select("member_id", pl.col("chamber") == "senate").rows())
    rows = []
    for key, member_id in directory.member_ids.items():
        if member_id in active:
            p = directory.people[key]
            has_none = in_senate.get(member_id) and key[0] in congress.ID_SCHEMES
            seat = None if has_none else district.get(member_id, p.district)
            rows.append((member_id, p.name or member_id, p.last_name, p.state, seat, party.get(member_id, p.party)))
    return pl.DataFrame(rows, SCHEMAS["members"], orient="row").sort("member_id")


def _alias_table(directory: Directory) -> pl.DataFrame:
    """Return every known id, of idle people too, so that `--add` needs no second look at the crosswalk."""
    known = {key: key for key in directory.people} | directory.aliases
    rows = sorted((*alias, directory.member_ids[key]) for alias, key in known.items())
    return pl.DataFrame(rows, SCHEMAS["aliases"], orient="row")
