"""Decide which mentions are the same person, and give each person one member id."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from rollcall_cli.data.names import given_names_agree, words
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.records import Mention, Person

Key = tuple[str, str]  # A key is a scheme and an id in it.
BY_NAME = "name"  # This is the scheme of people who are known by nothing but their name.
_FREE_FORM = ("openstates",)  # In these schemes, one person may be "Gannon", "Bill Gannon" and "Bill M. Gannon".
_BY_SEAT = ("legiscan",)  # In these schemes, a mention's district holds for that seat alone.
_ADULT_AGES = range(24, 102)


class Directory:
    """Everyone the sources know of, with the member that each mention refers to."""

    def __init__(self, people: Iterable[Person], mentions: Sequence[Mention], named: dict[str, str]) -> None:
        """`named` is the user's own map from a written name to a member id."""
        self.people: dict[Key, Person] = {}
        self.aliases: dict[Key, Key] = {}
        self._named = {words(name): member_id for name, member_id in named.items()}
        self._seen: dict[Key, set[tuple[str | None, str | None]]] = defaultdict(set)
        self._by_name: dict[tuple[str, ...], dict[Key, None]] = defaultdict(dict)
        self._by_last_word: dict[str, dict[Key, None]] = defaultdict(dict)
        for person in people:
            self._add(person)
        self.listed = {key for key, person in self.people.items() if person.on_roster}
        self.roster_party = {key: person.party for key, person in self.people.items()}

        # Sure ids go first, so that the names they bring can place the rest.
        keys = [self._by_id(mention) for mention in mentions]
        self.keys: list[Key] = [key or self._by_other_means(m) for key, m in zip(keys, mentions, strict=True)]
        self.member_ids = _member_ids(self.people)

    def _add(self, person: Person) -> None:
        key = (person.scheme, person.id)
        if earlier := self.people.get(key):
            filled = {name: value for name, value in msgspec.structs.asdict(person).items() if value}
            person = msgspec.structs.replace(earlier, **filled | {"aliases": earlier.aliases + person.aliases})
        self.people[key] = person
        self.aliases.update(dict.fromkeys(person.aliases, key))
        self._index(key, person.last_name, person.name)

    def _index(self, key: Key, *names: str | None) -> None:
        for name in names:
            if name and key[0] != BY_NAME:
                self._by_name[words(name)][key] = None
                if key[0] in _FREE_FORM and words(name):
                    self._by_last_word[words(name)[-1]][key] = None

    def _by_id(self, mention: Mention) -> Key | None:
        if mention.id is None:
            return None
        key = self.aliases.get((mention.scheme, mention.id), (mention.scheme, mention.id))
        if mention.scheme in _FREE_FORM:  # In such a scheme, one person may have two ids.
            key = (key[0], self._named.get(words(key[1]), key[1]))
        return None if key[0] in congress.ID_SCHEMES[1:] else self._meet(key, mention)

    def _by_other_means(self, mention: Mention) -> Key:
        """Match on a name only when it fits one person. Otherwise the mention stands for itself."""
        if mention.id is not None:
            own = (mention.scheme, mention.id)
            if own in self.aliases:
                return self._meet(self.aliases[own], mention)
            if own in self.people:
                return self._meet(own, mention)
        else:
            place = mention.state if mention.scheme in congress.ID_SCHEMES else mention.chamber
            own = (BY_NAME, "-".join(words(f"{mention.name or 'unnamed'} {place or ''}")))
            if member_id := self._named.get(words(mention.name)):
                scheme = "bioguide" if mention.scheme in congress.ID_SCHEMES else mention.scheme
                return self._meet((scheme, member_id), mention)
        matches = self.namesakes(mention)
        # Someone with another id of this kind is another person, unless they alone sat at the time:
        # a few members have two THOMAS or ICPSR ids, of which the crosswalk holds one.
        if mention.id is not None and not (len(matches) == 1 and self.was_seen(matches[0], mention)):
            matches = [k for k in matches if all(s != mention.scheme for s, _ in self.people[k].aliases)]
        if len(matches) == 1 and mention.id is not None:
            self.aliases[own] = matches[0]
        return self._meet(matches[0] if len(matches) == 1 else own, mention)

    def _meet(self, key: Key, mention: Mention) -> Key:
        person = self.people.get(key)
        if person is None:
            person = self.people[key] = Person(*key)
        # So far the person has nothing but a surname.
        if mention.name and words(person.name) in ((), words(person.last_name)):
            person.name = mention.name if len(mention.name) > len(person.name or "") else person.name
        person.last_name = person.last_name or mention.last_name
        if mention.scheme not in _BY_SEAT:
            person.district = person.district or mention.district
        person.party = person.party or mention.party
        if person.state in (None, "XX"):
            person.state = mention.state or person.state
        if mention.id is not None:
            self._seen[key].add((mention.chamber, mention.term))
            self._index(key, mention.last_name, mention.name)
        return key

    def namesakes(self, mention: Mention) -> list[Key]:
        """Return the people whom a name could mean, narrowed by state, time and given name."""
        in_congress = mention.scheme in congress.ID_SCHEMES
        scheme = "bioguide" if in_congress else mention.scheme
        found = self._by_name.get(words(mention.last_name or mention.name), {})
        keys = [key for key in found if key[0] == scheme and _same_state(mention.state, self.people[key])]
        if in_congress and mention.term:
            keys = [key for key in keys if _could_sit(self.people[key], mention)]
        given = " ".join(word for word in words(mention.name) if word not in words(mention.last_name))
        if given and mention.last_name:
            names = {key: f"{self.people[key].given_names} {self.people[key].name or ''}" for key in keys}
            agreeing = [key for key in keys if given_names_agree(given, names[key])]
            keys = agreeing or [key for key in keys if given_names_agree(given[0], names[key])]
        if not keys and scheme in _FREE_FORM:
            keys = self._written_otherwise(words(mention.name))
        seen = [key for key in keys if self.was_seen(key, mention)]
        return seen or [key for key in keys if in_congress or self._may_belong(key, mention)]

    def _written_otherwise(self, name: tuple[str, ...]) -> list[Key]:
        """Return those with this surname, and with a first name that is this one, in full or cut short."""
        keys = list(self._by_last_word.get(name[-1], ())) if name else []
        if len(name) == 1:
            return keys
        known = {key: words(self.people[key].name)[:-1][:1] + words(self.people[key].given_names) for key in keys}
        return [key for key in keys if any(name[0].startswith(n) or n.startswith(name[0]) for n in known[key] if n[1:])]

    def _may_belong(self, key: Key, mention: Mention) -> bool:
        """Whether a roster puts someone in this chamber, or nothing puts them anywhere else."""
        chambers = {service.chamber for service in self.people[key].service}
        chambers |= {chamber for chamber, _ in self._seen.get(key, ()) if chamber}
        return not chambers or any(str(mention.chamber or chamber).endswith(chamber) for chamber in chambers)

    def was_seen(self, key: Key, mention: Mention) -> bool:
        return any(
            term == mention.term and mention.chamber in (None, chamber) for chamber, term in self._seen.get(key, ())
        )

    def party_on(self, key: Key, day: dt.date) -> str | None:
        """Return the party that a roster gives for that day."""
        service = reversed(self.people[key].service)
        return next((s.party for s in service if s.start <= day <= s.end), self.roster_party.get(key))


def _same_state(state: str | None, person: Person) -> bool:
    states = {person.state, *(service.state for service in person.service)}
    if state == "XX":  # This is the Clerk's mark for a delegate.
        return not states.isdisjoint((*congress.TERRITORIES, "XX"))
    return state is None or state in states or states == {None}


def _could_sit(person: Person, mention: Mention) -> bool:
    if not str(mention.term).isdecimal():
        return True
    year = congress.session_year(int(str(mention.term)), 1)
    if person.service:
        return any(
            mention.chamber in (None, s.chamber) and s.start.year <= year + 1 and s.end > dt.date(year, 3, 4)
            for s in person.service
        )
    return person.born is None or year - person.born in _ADULT_AGES


def _member_ids(people: Iterable[Key]) -> dict[Key, str]:
    """Return the source's own id, prefixed by its scheme only where it would be unclear or taken."""
    ids: dict[Key, str] = {}
    taken: set[str] = set()
    for scheme, own in people:
        prefixed = scheme in ("thomas", "icpsr") or own in taken
        ids[scheme, own] = f"{scheme}-{own}" if prefixed else own
        taken.add(ids[scheme, own])
    return ids
