"""Two ways to compile the verbose patterns that describe wording."""

import re


def pattern(source: str) -> re.Pattern[str]:
    """A pattern that ignores case, to match at a known place."""
    return re.compile(source, re.VERBOSE | re.IGNORECASE)


class Phrases:
    """Alternatives, written in lower case, to look for wherever a word begins.

    This is several times quicker than a search with a word boundary that ignores case.
    """

    def __init__(self, source: str) -> None:
        self._pattern = re.compile(rf"\W(?=[^\s\d\\{{}}()$*+^,.-])(?:{source})", re.VERBOSE)

    def search(self, text: str) -> re.Match[str] | None:
        """The match starts where the phrase does in `text`."""
        return self._pattern.search(" " + lowered(text))


def lowered(text: str) -> str:
    """Lower case of the same length: the one letter that would grow is replaced first."""
    return text.replace("İ", "I").lower()
