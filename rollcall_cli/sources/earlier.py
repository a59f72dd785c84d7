"""Put an earlier corpus into a collector, so that `ingest --add` merges it like any other source."""

from collections import Counter, defaultdict

import msgspec
import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.linking.identity import BY_NAME, Key
from rollcall_cli.sources.records import Amendment, Mention, Person, RollCall


def add_earlier(corpus: Corpus, collector: Collector) -> None:
    collector.earlier = corpus
    members = _add_people(corpus, collector)
    collector.earlier_members = {member_id: collector.mention(mention) for member_id, mention in members.items()}
    bill_tables = ("bills", "cosponsors", "summaries", "actions", "titles")
    collector.earlier_bills = {name: corpus.tables()[name].collect() for name in bill_tables}

    for row in corpus.amendments.collect().iter_rows(named=True):
        sponsor = collector.earlier_members.get(row.pop("sponsor_id"))
        collector.amendments.append(Amendment(**row, sponsor=sponsor))

    table = corpus.rollcalls.collect()
    rollcalls = {}
    for position, row in enumerate(table.iter_rows(named=True)):
        mover = collector.earlier_members.get(row["mover_id"])
        rollcalls[row["rollcall_id"]] = RollCall(**row, mover=mover, order=position - table.height)
    # Ids that two chambers share were prefixed; undo that, or the same roll call would not be recognised.
    bare = {key: key.removeprefix(f"{rollcall.chamber}-") for key, rollcall in rollcalls.items()}
    uses = Counter(bare.values())
    for key, rollcall in rollcalls.items():
        rollcall.rollcall_id = bare[key] if uses[bare[key]] > 1 else key

    places = table.lazy().select("rollcall_id", "chamber", "term").cast(pl.Categorical)
    ballots = corpus.ballots.join(places, on="rollcall_id", maintain_order="left").rename({"rollcall_id": "key"})

    begun = corpus.terms.filter("from_rolls").join(
        table.lazy().select("chamber", "term", start="date").unique(), on=("chamber", "start"), maintain_order="left"
    )
    seats = {
        row[:3]: row[3:] for row in begun.select("member_id", "chamber", "term", "state", "district").collect().rows()
    }

    def describe(member_id: str, party: str | None, chamber: str, term: str | None) -> Mention:
        member = members[member_id]
        state, district = seats.get((member_id, chamber, term), (member.state, None))
        return msgspec.structs.replace(member, state=state, district=district, party=party, chamber=chamber, term=term)

    columns = ("key", "raw", "choice", "member_id", "party", "chamber", "term")
    collector.add_table(rollcalls, ballots.select(columns).collect(), describe)


def _add_people(corpus: Corpus, collector: Collector) -> dict[str, Mention]:
    """Add each member under the id that their source gave them."""
    ids = defaultdict(list)
    for scheme, alias, member_id in corpus.aliases.collect().iter_rows():
        ids[member_id].append((scheme, alias))
    rows = {row["member_id"]: row for row in corpus.members.collect().iter_rows(named=True)}
    terms = _last_terms(corpus)
    members = {}
    # Unprefixed ids go first, so that they are not the ones prefixed this time.
    for member_id in sorted(ids.keys() | rows.keys(), key=lambda member_id: (len(member_id), member_id)):
        own: Key = next((key for key in ids[member_id] if member_id in (key[1], "-".join(key))), ("plain", member_id))
        row = rows.get(member_id, {})
        name, last_name, state, district = (row.get(field) for field in ("name", "last_name", "state", "district"))
        if row:
            members[member_id] = Mention(*own, name, last_name, state, row["party"], term=terms.get(member_id))
        # Those still without a bioguide id stay mere mentions, which a crosswalk added now can place.
        if own[0] not in (*congress.ID_SCHEMES[1:], BY_NAME):
            aliases = [key for key in ids[member_id] if key != own]
            name = None if name == member_id else name
            collector.people.append(Person(*own, name, last_name, state, district, aliases=aliases, on_roster=False))
    return members


def _last_terms(corpus: Corpus) -> dict[str, str | None]:
    """Return a term in which each member sat, so that a namesake of another time is not taken for them."""
    bills, rollcalls = corpus.bills.select("bill_id", "term"), corpus.rollcalls.select("rollcall_id", "term")
    last_ballots = corpus.ballots.group_by("member_id").agg(pl.col("rollcall_id").last()).cast(pl.String)
    records = (
        corpus.cosponsors.join(bills, on="bill_id", maintain_order="left"),
        corpus.bills.rename({"sponsor_id": "member_id"}),
        last_ballots.join(rollcalls, on="rollcall_id"),
    )
    terms = pl.concat(table.select("member_id", "term") for table in records)
    return dict(terms.unique("member_id", keep="last").collect().rows())
