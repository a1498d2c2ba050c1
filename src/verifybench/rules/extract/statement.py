"""What extraction hands from one step to the next."""

from dataclasses import dataclass


@dataclass(slots=True)
class Statement:
    """A place in a text where an answer may stand."""

    text: str
    marked: bool = True
    """Set apart as the answer by a box, a tag or a cue, or the whole of a short reply."""
    binding: bool = True
    """Whether it is the answer even if it is of the wrong kind. If not, the search goes on."""
    certain: bool = True
    hedged: bool = False
    either: bool = False
    withdrawn: bool = False
    supposed: bool = False
    """Whether it is what the answer would be in another case. It counts if nothing else does."""
    after: str = ""
    """The rest of the line after a box, which may hold its unit."""
    nearby: tuple[str, ...] = ()
    """This box and those just before it, where words stand between them."""
    passage: tuple[str, ...] = ()
    """The few likeliest sentences of a reply that singles out none."""


@dataclass(slots=True)
class Answer:
    text: str
    certain: bool = True
    hedged: bool = False
    """Whether the text offers several candidates."""
    either: bool = False
    """Whether it is offered as "this or that", which only a list of solutions may be."""
    denied: bool = False
    """Whether its statement opens with "not"."""
    fits: bool = True
    """Whether it is of the kind that was looked for."""
