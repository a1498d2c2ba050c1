"""Find the clause of a sentence that makes its claim."""

import re

_SUBORDINATE = re.compile(
    r"""
      ,?\ (?: because | whereas | even\ though | although | given\ that | rather\ than
            | instead\ of | due\ to | since ) \b
    | (?: [,;] | \ [-–—] )
      \ (?: which | as(?!\ well) | while | where | like | assuming | with | (?:and\ |but\ )?not
          | meaning | just | unlike | based ) \b
    | ，?因为
    """,
    re.VERBOSE,
)
_PREMISE = re.compile(
    r"""\W*+ (?: (?:therefore|thus|so|hence|however|but|now|finally|then|and) ,?\ )?
        (?: since | because | given | as | if | although | while | based\ on ) \ """,
    re.VERBOSE | re.IGNORECASE,
)
_INFERENCE = re.compile(
    r"""(?: (?: [,;] | \ and )
            \ (?: then | thus | therefore | hence | it\ follows\ that | giving | for\ a\ total\ of
                | we\ (?:can\ )?(?:conclude|infer|deduce)(?:\ that)? | leading\ to | resulting\ in
                | which\ (?: means(?:\ that)? | gives | yields | equals | implies | makes
                           | \w+\ to(?=\ [-$\\\d]) )
                | making(?!\ up)
                | (?: which\ is | meaning | and\ since ) (?= [^=]{0,100}+ = )
                | but\ (?: actually | in\ fact | really | (?=it\ is|it's) ) )
          | ,?\ so (?! \ (?:on|forth|far|that|many|much|called) ) ) \b ,?""",
    re.VERBOSE,
)
_CONTRAST = re.compile(
    r"""\n | [.;]\  | ,?\ (?: but | while | whereas | and\ (?=not) )\b | ,\ (?=not\b)
      | (?<=[a-z]{2}) ,?\ and\ (?! also )""",
    re.VERBOSE,
)


def main_clause(sentence: str, announced: bool = False) -> str:
    """The claim without its premises and reasons.

    An announced answer comes first, and what is inferred from it is a remark. Elsewhere the
    inference is the claim.
    """
    steps = _INFERENCE.split(sentence)
    claim = steps[0] if announced and not _PREMISE.match(sentence) else steps[-1]
    premise = _PREMISE.match(claim)
    if premise is None:
        return _SUBORDINATE.split(claim, maxsplit=1)[0].strip() or sentence
    parts = _SUBORDINATE.split(claim[premise.end() :], maxsplit=1)[0].split(", ")
    # The claim begins after the last comma that is not inside a list or a bracket.
    starts = [
        index
        for index, part in enumerate(parts[1:], 1)
        if len(part.split()) > 2 and not part.startswith(("and ", "or ", "-"))
    ]
    return ", ".join(parts[starts[-1] :]) if starts else claim.strip()


def contrasted(text: str) -> list[str]:
    """Clauses that may each take their own stand, as in "A is right, but B is not"."""
    return _CONTRAST.split(text)
