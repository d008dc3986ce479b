"""A graph that is fed claims directly, so that these tests do not depend on the extractor."""

import datetime as dt
import sqlite3

import pytest

from memcli.extract.relations import RELATIONS
from memcli.graph import Graph
from memcli.records import Claim, Entry, Extraction, Hit, Mention, stable_id


def day(text):
    return dt.date.fromisoformat(text)


class World:
    def __init__(self, models, owner="Ada Okafor"):
        self.db = sqlite3.connect(":memory:")
        Graph.create_tables(self.db)
        self.graph = Graph(self.db, owner, models, self)
        self.said = {}

    def locate(self, conversation, turn, start, end):
        entry, extraction = self.said[conversation]
        claim = next(claim for claim in extraction.claims if claim.turn == turn)
        return Hit(entry.path, claim.position + 1, entry.title, "user", entry.date, claim.quote)

    def entry(self, conversation):
        return self.said[conversation][0] if conversation in self.said else None

    def say(self, on, *claims, names=(), space=None, given=None, learned=None, settle=True):
        """One conversation. A claim is "subject | attribute | value", alone or with a dict of fields."""
        id_ = stable_id("c", on, claims, names)
        said = dt.datetime.fromisoformat(on)
        learned = dt.datetime.fromisoformat(learned or on)
        made = tuple(self._claim(id_, number, claim, said, learned) for number, claim in enumerate(claims))
        mentions = tuple(Mention(name, turns=("t0",)) if isinstance(name, str) else name for name in names)
        entry = Entry(id_, f"conversations/{on[:10]}.md", on, said.date(), "chat", len(claims), given)
        self.put(entry, Extraction(id_, "", made, mentions, space), settle=settle)
        return id_

    def put(self, entry, extraction, settle=True):
        self.said[entry.id] = entry, extraction
        self.graph.put_extraction(entry, extraction)
        if settle:
            self.graph.settle()

    def drop(self, conversation):
        self.graph.drop_extraction(conversation)
        self.graph.settle()
        del self.said[conversation]

    def decide(self, decision):
        self.graph.put_decision(decision)
        self.graph.settle()
        return decision

    def undo(self, decision):
        self.graph.drop_decision(decision.id)
        self.graph.settle()

    def changes(self, since=None, **keywords):
        return [
            (c.before, c.after, c.date.isoformat())
            for c in self.graph.changes(since and day(since), **keywords)
        ]

    def values(self, subject=None, **keywords):
        return sorted(fact.value for fact in self.graph.facts(subject, **keywords))

    def fact(self, value):
        return next(fact for fact in self.graph.facts(history=True) if fact.value == value)

    def pages(self):
        return sorted(entity.name for entity in self.graph.entities())

    def state(self):
        """Everything that is derived."""
        tables = ("facts", "fact_keys", "entities", "names", "bonds", "claims", "postings", "conversations")
        return {table: sorted(map(repr, self.db.execute(f"SELECT * FROM graph_{table}"))) for table in tables}

    @staticmethod
    def _claim(conversation, number, claim, said, learned):
        text, fields = (claim, {}) if isinstance(claim, str) else claim
        subject, attribute, value = (part.strip() for part in text.split("|"))
        relation = RELATIONS.get(attribute)
        fields = dict(fields)
        when = fields.pop("on", None)
        defaults = {
            "quote": f"{'I' if subject == 'me' else subject} {attribute} {value}.",
            "kind": relation.kind if relation else "state",
            "when": day(when) if when else said.date(),
            "dated": when is not None,
            "value_type": (relation and relation.entity) or "text",
        }
        place = {"conversation": conversation, "turn": f"t{number}", "start": 0, "end": 1, "position": number}
        words = {"subject": subject, "attribute": attribute, "value": value}
        return Claim(
            stable_id("f", conversation, number),
            said=said,
            learned=learned,
            **place,
            **words,
            **defaults | fields,
        )


@pytest.fixture
def world(models):
    return World(models)


@pytest.fixture(scope="session")
def new_world(models):
    return lambda **keywords: World(models, **keywords)
