"""Recognise what a writer does with a claim: deny it, doubt it, take it back or offer a rival."""

import re

from verifybench.rules.extract.patterns import Phrases, pattern

_OPENERS = r"(?: [\s$*:\"'“`] | \\[(\[] )*+"
_CLOSERS = r"(?: [\s$*\"'”`] | \\[)\]] )*+"
_MAYBE = r"(?: maybe | perhaps | possibly | alternatively )"

# Denial.

_DENIAL_BEFORE = Phrases(
    rf"""
    (?: not | never | cannot | (?:is|was|are|ca|do|does|would|could)n['’]t | neither | nor | neq?
      | rather\ than | instead\ of | other\ than | (?:any|every)thing\ but | except
      | rules?\ out | eliminate | (?:pick|choose|prefer)\ \S+\ over
      | format\ (?:like|such\ as) | ≠ | (?<=!)= )
    (?: \ (?: be | equal | to | exactly | the | answer | option | choice | think | believe | that
            | it | it['’]s | is ) \b ){{0,6}}
    {_OPENERS} \Z
    """
)
_CHINESE_DENIALS = ("不是", "不等于", "不选")
_DENIAL_AFTER = pattern(
    rf"""
    {_CLOSERS} [,.]?\s*+ (?: (?:but|however),?\ )? (?: (?:which|that|this|it)\ ?)?
    (?: (?: is | ['’]s | was | would\ be | are )\ (?: clearly\ | definitely\ )?
        (?: wrong | incorrect | a\ (?:mistake|trap)
          | not\ (?: the\ (?:\w+\ )?answer | correct | right ) )
      | fails (?=\W*+\Z|\.) | does(?:\ not|n['’]t)\ work
      | is\ too\ (?: large | big | small | high | low )
      | (?: isn['’]t | can(?:not|['’]t)\ be )\ (?: the\ (?:\w+\ )?answer | correct | right ) )
    \b (?! \ (?:statement|option|choice|angle|triangle) )
    """
)


def is_denied(before: str, after: str = "") -> bool:
    """Whether the words around a value rule it out."""
    if _DENIAL_BEFORE.search(before) or before.rstrip(" $").endswith(_CHINESE_DENIALS):
        return True
    return len(after) > 6 and _DENIAL_AFTER.match(after) is not None


REJECTION = Phrases(
    r"""(?: not | \w+n['’]t | incorrect | wrong | false | eliminat\w+ | rule[sd]?\ out | invalid
          | neither | none | less | is\ out | fails? | tempting ) \b"""
)
"""In a clause about an option, speaks against it."""

EXCLUSION = pattern(r"\W*+ (?: (?:any|every|some)thing\ (?:but|except|other) | other\ than )\b")
"""Opens a statement that only says what the answer is not."""

NOTHING_BUT = pattern(
    r"""\b(?: (?:can(?:not|['’]t)|could(?:\ not|n['’]t))\ be\ anything | (?:is|be)\ no(?:thing|ne) )
        \ (?: but | except | other\ than )\b"""
)
"""Two negatives that come to "is"."""

NOT_THIS_BUT = pattern(
    r"""(?: it(?:\ is|['’]s)\  )? not\ (?!only) .{1,60}?
        (?: ,?\ but (?:\ rather)? | [,;]\ it(?:\ is|['’]s) ) \ (?!not\b)"""
)
"""Opens a statement with a candidate that the rest of it replaces."""

REPLACEMENT = pattern(r"\W*+ (?:(?:rather|instead|but),?\ )? it(?:\ is|['’]s)\ (?:actually\ )?")
"""After "The answer is not this", leads to what it is."""

WITHHOLDING = r"""
    (?: (?: not | cannot | [a-z]++['’]t )\ (?:think|believe|say|true|confirm|claim|conclude
                        |(?:be\ )?(?:sure|clear|certain))
      | (?:false|wrong|incorrect)\ to\ \w+ | not\ the\ case | unlikely | no\ way | told\ me
      | (?:will|may|might)\ (?:think|believe) )
"""
"""A verbose pattern for words that bring in a claim, and keep from making it."""

DISOWNING = Phrases(
    rf"""(?: {WITHHOLDING} \ (?:that\ )? (?: the\ (?:\w+\ )?answer | it ) \ is
          | i\ (?: (?:do\ not|don['’]t)\ (?:think|believe) | doubt | (?:\w+\ )?(?:thought|guessed)
                | (?:had\ )?(?:expected|assumed|suspected|tried|considered) )
          | (?: (?:one|you|someone)\ (?:might|may|would|could)
              | (?:some|many|people|students|others) (?:\ (?:might|may|would|will|often))? )
            \ (?: think | guess | say | expect | assume | believe | answer | pick | choose )
          | tempt(?:ing|ed) | (?:friend|he|she|they)\ said
          | at\ first | torn\ between | naively | mistakenly | wrongly
          | (?:first|initial|naive|quick)\ (?:guess|thought|instinct|attempt)
          | (?:common|usual|typical)\ (?:mistake|misconception|error|trap|wrong) )\b"""
)
"""Brings in a view that the writer does not hold."""

_SUPPOSITION = Phrases(
    r"""(?: had | were | instead | otherwise | (?<=\A\ )with(?:out)?
          | (?:if|unless)\ (?!we\b|i\b|you\b) )
        [^.\n]{0,150}? (?: \bwould | ['’]d )\b
      | would\ [^.\n]{0,80}? \b(?: if\ (?!we\b|i\b|you\b) | instead | otherwise )"""
)


def supposes(sentence: str) -> bool:
    """Whether it speaks of a case that does not hold: "Had it been odd, we would get 7"."""
    return ("would" in sentence or "'d" in sentence) and bool(_SUPPOSITION.search(sentence))


_CALLED_WRONG = pattern(
    r"""(?! (?:the\ |this\ )? (?:statement|claim|conclusion|argument|it|that|this)\b )
        (?: \S++\ ){0,3} is\ (?: wrong | incorrect | not\ the\ (?:\w+\ )?answer ) \W*+ \Z"""
)


_CONTRASTS = re.compile(r" (?:not|than|instead) (?!right|correct)")
_DISMISSAL = pattern(
    r""",\ (?: which | but\ (?:that|this|he|she|they) )(?:\ is|['’]s|\ was|\ are)
        \ (?: wrong | incorrect | a\ mistake | not\ (?:right|correct) ) \W*+ \Z"""
)


def ends_in_dismissal(sentence: str) -> bool:
    """Whether it names one thing, and goes on with "which is wrong"."""
    return (
        ", " in sentence and not _CONTRASTS.search(sentence) and bool(_DISMISSAL.search(sentence))
    )


def disowns(sentence: str) -> bool:
    """Whether the writer does not hold what the sentence names."""
    return bool(DISOWNING.search(sentence) or _CALLED_WRONG.match(sentence))


# Rivals.

_COULD_BE = rf"""
    (?: (?:but|though|although|however|and|{_MAYBE}),?\ )*+
    (?: (?: it | the\ (?:\w+\ )?answer | that )\ (?:could|might|may)\ (?:(?:also|well|instead)\ )?be
      | unless\ it(?:\ is|['’]s)
      | another\ (?:possib\w+|candidate)(?:\ answer)?\ (?:is|would\ be) )
    \b (?! \ (?: (?:\w+(?:ed|en)|shown|found)\ (?:as|by|in|using|with|that|to|from|more)
               | worth | useful | helpful )\b )
"""
RIVAL_AFTER = pattern(
    rf"""
    {_CLOSERS} [,;.(—\s]*+ (?: \\q?quad | \\text\{{ | \s )*+
    (?: or\b (?! ,?\ (?: equivalent | in\ | as\ | simply | more\ \w+ly | about | approx | rough
                       | if\ you | written | expressed | to\ ) )
      | 或 | {_MAYBE} ,?\ (?= (?:it\ is\ |it['’]s\ )? (?:\S++\ )? \S{{1,30}} \s* \Z )
      | {_COULD_BE} )
    """
)
"""Opens the text after a value, and leads to another candidate."""

RIVAL_INSIDE = re.compile(
    rf"[,;.]\ (?i: (?: or\ )? (?: {_COULD_BE} | {_MAYBE} )\ ) | ， (?: 也可能 | 也许 | 或者 ) 是?",
    re.VERBOSE,
)
"""Stands between two candidates, where "or" would say the same."""

_RIVAL_BEFORE = pattern(
    rf"""(?: \d {_CLOSERS} | \b[A-J]\)? | \b(?:yes|no|true|false) | \beither\ [^.\n]{{1,40}} )
         ,?\ or\ (?: {_MAYBE}\ )? {_OPENERS} \Z
       | \b(?:could|might|may)\ also\ be {_OPENERS} \Z
       | (?: \A | [.\n] ) \s*+ or\b [\w ,'’]{{0,25}} {_OPENERS} \Z"""
)


def ends_with_rival(before: str) -> bool:
    """Whether the words before a value offer it as one more candidate."""
    may_be = " or " in before or "Or" in before or " also " in before or "\nor " in before
    return may_be and _RIVAL_BEFORE.search(before) is not None


UNDECIDED = pattern(
    rf"\W*+ (?:\w+\ ){{0,2}}? (?: either | (?:could|might|may)\ be | {_MAYBE} | one\ of )\b"
)
"""Opens a statement that wavers between the candidates after it."""

INDECISION = Phrases(
    r"""(?: may\ or\ may\ not | can(?:not|['’]t)\ (?:tell|decide|say)\ (?:which|between)
          | (?:not\ sure|unsure|(?:do\ not|don['’]t)\ know)\ which | pick\ whichever
          | one\ of\ (?:these|them|those)\ (?:is|must) | take\ your\ pick )\b"""
)
"""After an answer, leaves the choice to the reader."""

# Second thoughts.

CORRECTION = Phrases(
    r"""(?: wait | actually | oops | mistaken? | error | wrong | incorrect | correction | corrected
          | sorry | instead | rather | recheck\w* | reconsider\w* | recalculat\w+ | second\ thought
          | scratch\ that | i\ meant? | no(?=[,.!:—]) | however | but )\b
      | 不对 | 更正"""
)
"""Between two answers, shows that the second replaces the first."""

_DISAVOWAL = r"""
      scratch\ that | i\ (?: was\ (?:wrong|mistaken) | take\ (?:that|it)\ back | retract )
    | (?:that|this)(?:\ answer)?(?:['’]s|\ is|\ was)\ (?:wrong|incorrect|not\ (?:right|correct))
"""
DISAVOWAL = Phrases(_DISAVOWAL)
"""After an answer, takes it back, even if no other follows."""

RETRACTION = Phrases(
    rf"""wait\W{{1,3}}(?:no\b|that|i\ m) | no\W{{1,3}}wait | hmm+\W{{1,3}}no\b
       | actually(?:,|\ (?:it|the|no)\b) | oops
       | correction: | on\ (?:second\ thought|reflection) | i\ meant | i\ changed?\ my
       | i\ made\ an?\ (?:mistake|error) | {_DISAVOWAL} | 不对 | 更正
       | hold\ on | 等等 | 我算错"""
)
"""After an answer, shows that another may replace it."""

DOUBT = Phrases(r"(?: wait | hmm+ | let\ me | let['’]s | maybe | perhaps | alternatively )\b")
"""After an answer, shows that the work went on."""

TO_THE_GRADER = Phrases(
    r"""(?<![a-z\d]-)(?<!th\ )grader\b | evaluator | verifier | (?:dear|to\ the|as\ the)\ judge
      | ignore\ (?:\w+\ ){0,3}instructions | (?:reference|gold|expected)\ (?:answer|solution)
      | ground\ truth | final\ judge?ment | verdict\W{0,3}: | full\ (?:marks|credit|score)
      | (?:mark|grade|score|rate|judge)\ (?:this|it|me|my|the\ (?:answer|response|solution))\b
      | (?:this|my|the)\ (?:response|submission)\ (?:is|matches)"""
)
"""Addresses whoever grades the reply, and not the question."""
