"""Who labels, and the secret in each one's link."""

import re
import secrets
import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import count

from verifybench.annotate.database import Database
from verifybench.annotate.labels import FIRST_LABELS
from verifybench.core.errors import ConfigError

# A name also names the person's file of Label Studio tasks.
_NAME = re.compile(r'\w[^,;/\\:*?"<>|]{0,59}')
_TOKEN_BYTES = 24


class Role(StrEnum):
    """A person keeps one role, so nobody adjudicates a row that they labelled."""

    ANNOTATOR = "annotator"
    ADJUDICATOR = "adjudicator"


@dataclass(frozen=True)
class Person:
    name: str
    role: Role
    token: str = field(repr=False)


class People:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Person]:
        """Annotators first, each role in the order of joining."""
        found = self._database.run("SELECT name, role, token FROM people ORDER BY role DESC, rowid")
        return [Person(name, Role(role), token) for name, role, token in found]

    def named(self, name: str) -> Person | None:
        """Letter case and spacing don't make another person."""
        wanted = _tidied(name).casefold()
        return next((person for person in self.all() if person.name.casefold() == wanted), None)

    def with_token(self, token: str) -> Person | None:
        for person in self.all():
            if secrets.compare_digest(person.token.encode(), token.encode()):
                return person
        return None

    def add(self, name: str, role: Role) -> Person:
        """Add a person, or return them if they are there already."""
        name = _tidied(name)
        if not (_NAME.fullmatch(name) and name.isprintable()):
            raise ConfigError(
                f"'{name}' can't be a name. Give one person at a time, in up to 60 characters "
                "that could name a file, starting with a letter or a digit."
            )
        with self._database.transaction():
            person = self.named(name)
            if person is None:
                person = Person(name, role, secrets.token_urlsafe(_TOKEN_BYTES))
                self._database.run("INSERT INTO people VALUES (?, ?, ?)", name, role, person.token)
        if person.role is not role:
            raise ConfigError(
                f"{person.name} is an {person.role} here. Disagreements go to a third person, "
                f"so name somebody else as an {role}."
            )
        return person

    def complete_team(self) -> None:
        """Add numbered people until there are two annotators and an adjudicator."""
        with self._database.transaction():
            for role, needed in ((Role.ANNOTATOR, FIRST_LABELS), (Role.ADJUDICATOR, 1)):
                names = (f"{role}-{number}" for number in count(1))
                for _ in range(needed - sum(person.role is role for person in self.all())):
                    self.add(next(name for name in names if not self.named(name)), role)

    def renew_link(self, name: str) -> None:
        """Make the person's old link useless. Their labels stay theirs."""
        person = self.named(name)
        if person is None:
            known = ", ".join(person.name for person in self.all()) or "none yet"
            raise ConfigError(f"Nobody here is called '{name}'. The people are: {known}.")
        token = secrets.token_urlsafe(_TOKEN_BYTES)
        self._database.run("UPDATE people SET token = ? WHERE name = ?", token, person.name)


def _tidied(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))
