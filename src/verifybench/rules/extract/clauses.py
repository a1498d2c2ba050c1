"""Find the clause of a sentence that makes its claim."""

import re

from verifybench.rules.extract import stance

_SUBORDINATE = re.compile(
    r"""
      ,?\ (?: because | whereas | even\ though | although | given\ that | rather\ than
            | instead\ of | due\ to | since | despite | compared\ (?:to|with) | as\ opposed\ to
            | (?:after|before)\ (?: [a-z]+ing | the(?=.{1,60}\ (?:was|were)\ ) )
              (?![^=]*+=) ) \b
    | (?: [,;] | \ [-–—] )
      \ (?: which (?! \ (?:is|was)\ (?:\w+\ )?(?:\w*named|called|known\ as) ) | as(?!\ well)
          | while | where | like | assuming | with | (?:and\ |but\ )?not
          | meaning | just | unlike | based | having | after | before | though | ahead\ of
          | followed\ by | (?:up|down)\ from | never | next\ to | beside | behind | between
          | provided | when | against | far\ from
          | \S+\ (?:second|minute|hour|day|week|month|year|point)s?
            \ (?:ahead\ of|after|before|behind)
          | (?:about\ |some\ )? \S+\ (?:more|less|fewer|[a-z]+er)\ than ) \b
    | \ (?: and\  | \( ) not\ (?!only)
    | ，?因为 | ，(?: [他她它而] | 不是 | 其次 )
    """,
    re.VERBOSE,
)
_PREMISE = re.compile(
    r"""\W*+ (?: (?:therefore|thus|so|hence|however|but|now|finally|then|and) ,?\ )?
        (?: since | because | given | as | if | when | although | while | based\ on | unlike
          | despite | contrary\ to | rather\ than | instead\ of | even\ though | though | whereas
          | (?: after | before ) (?= \ [a-z]+ing\ [^=]++\Z ) ) \ """,
    re.VERBOSE | re.IGNORECASE,
)
_INFERENCE = re.compile(
    r"""(?: (?: [,;] | \ and )
            \ (?: then | thus | therefore | hence | it\ follows\ that | giving | for\ a\ total\ of
                | we\ (?:can\ )?(?:conclude|infer|deduce)(?:\ that)? | leading\ to | resulting\ in
                | which\ (?: means(?:\ that)? | gives | yields | equals | implies | makes | leaves
                           | \w+\ to(?=\ [-$\\\d]|\ [a-z]\ ?=) | is(?=\ [-$]?[\d.,/]++\Z) )
                | making(?!\ up) | totall?ing | leaving | i\.e(?=\.) | that\ is(?=,)
                | (?: which\ is | meaning | and\ since ) (?= [^=]{0,100}+ = )
                | and(?=\ (?:since|because)\ [^,]++,\ )
                | which\ (?:to|when\ rounded|rounded)\ [\w ]{1,30}?\ is
                | but\ (?= I\S*\ (?:will\ )?(?:go\ with|pick|choose)
                         | (?:we|I)\ can(?:not|['’]t)\ (?:tell|determine) )
                | but\ (?: actually | in\ fact | really | (?=it\ is|it's) ) )
          | ,?\ so (?! \ (?:on|forth|far|that|many|much|called) ) ) \b ,?
      | ，(?: 所以 | 因此 | 故 | 则 | 即 | 而是 | 应该是 )""",
    re.VERBOSE,
)
_INSERTED = re.compile(
    r""",\ (?: after | before | with | having | which(?!\ (?:gives|means|is\ \$?\d)) )
        \ [^,=]{1,100}+ ,
        (?= \ (?: is | are | was | were | has | have | will | we | this | it
                | there | [A-Z][a-z]*+\.?\ [A-Za-z] ) )""",
    re.VERBOSE,
)
_TURN = re.compile(r"(?:[,;] | [-–—] |—| )(?:but|yet|however,?|in fact,?) |; ")
_SEEMING = re.compile(
    r"\b(?:(?:may|might|can) (?:look|seem|appear|sound)|(?:looks|seems|sounds) (?:like|right|plaus)"
    r"|(?:often|commonly|widely|sometimes) (?:\w+ed|thought|mistaken|said))"
)
_CONTRAST = re.compile(
    r"""\n | [.;]\  | [，；] | ,?\ (?: but | while | whereas | and\ (?=not) )\b | ,\ (?=not\b)
      | (?<=[a-z]{2}) ,?\ and\ (?! also )""",
    re.VERBOSE,
)


def main_clause(sentence: str, announced: bool = False) -> str:
    """The claim without its premises and reasons.

    An announced answer comes first, and what is inferred from it is a remark. Elsewhere the
    inference is the claim.
    """
    turn = _TURN.search(sentence)
    if turn and _is_concession(sentence[: turn.start()]):
        sentence = sentence[turn.end() :]
    steps = _INFERENCE.split(_INSERTED.sub("", sentence) if sentence.count(", ") > 1 else sentence)
    claim = steps[0] if announced and not _PREMISE.match(sentence) else steps[-1]
    premise = _PREMISE.match(claim)
    if premise is None:
        return _SUBORDINATE.split(claim, maxsplit=1)[0].strip() or sentence
    parts = _SUBORDINATE.split(claim[premise.end() :], maxsplit=1)[0].split(", ")
    # The claim begins after the last comma that is not inside a list or a bracket.
    starts = [
        index
        for index, part in enumerate(parts[1:], 1)
        if len(part.split()) > 2 and not part.startswith(("and ", "or ", "-", "who "))
    ]
    return ", ".join(parts[starts[-1] :]) if starts else claim.strip()


def _is_concession(clause: str) -> bool:
    return bool(_SEEMING.search(clause) or stance.DISOWNING.search(clause))


def contrasted(text: str) -> list[str]:
    """Clauses that may each take their own stand, as in "A is right, but B is not"."""
    return _CONTRAST.split(text)
