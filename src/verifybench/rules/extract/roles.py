"""Tell what a sentence is doing in a reply: concluding, planning, chatting or trailing off."""

import re

from verifybench.rules import words
from verifybench.rules.extract import stance
from verifybench.rules.extract.clauses import main_clause
from verifybench.rules.extract.patterns import Phrases, pattern
from verifybench.rules.question import Question

_CONCLUSION = pattern(
    r"""\W*+ (?: therefore | thus | hence | so\b | consequently | finally | overall | ultimately
               | in\ (?:conclusion|summary|short|total) | to\ (?:conclude|summari[sz]e|sum\ up)
               | (?:we|I)\ (?:can\ )?conclude | conclusion | final\ \w+ | result\b | that\ means
               | this\ means | (?:that|this)\ (?:makes(?!\ sense)|leaves)
               | this\ matches\ (?:option|choice|statement)
               | by\ analogy | following\ th\w+\ pattern | it\ is\ \w+\ to\ (?:conclude|infer)
               | (?:put|putting\ (?:it|them|this)(?:\ all)?|taken)\ together
               | altogether | 所以 | 因此 | 综上 | 故 )"""
)
_DEDUCTION = re.compile(
    r", (?:we (?:can |could )?(?:\w+ly )?(?:infer|conclude|deduce)"
    r"|it follows|so the \w+(?: \w+)? (?:is|are))\b| (?:is|are) (?:therefore|thus) "
)
_FIELD = re.compile(r"\W*+(?P<name>\w++(?: \w++){0,2})\W{0,2}: ?\S.{0,200}")
_ANSWER_FIELDS = words.outline(
    """ans label result output prediction response verdict decision classification choice selection
    solution total final list"""
)
ANNOUNCEMENT = Phrases(
    r"""missing\ \w+ \** :
      | (?: (?:missing|remaining|needed|required)\ (?:fact|condition|premise) | missing\ \w+
          | correct\ (?:statements?|ones) | result | output | solutions? | conclusion
          | (?:most|more)\ \w+\ \w+ )
        \ (?: is | are | \w+\ be )\b
      | (?:is|are)\ (?:the\ )?(?:correct|best|right|answer|one(?=\W*\Z))\b
      | you(?:\ are|['’]re)\ (?:referring\ to|looking\ for|thinking\ of|describing)\ is"""
)
ASIDE = pattern(
    r"""\W*+ (?: note | (?:as\ a\ )?(?:quick\ |sanity\ )?check | verif | there\ (?:is|are)\ also
               | [^,]*+,\ (?:by\ the\ way|incidentally)
               | (?:to|(?:we|you)\ can)\ (?:check|verify|confirm) | indeed
               | for\ example | these\  | because | also | explanation | reason | the\ other
               | this\ (?! gives | means | leaves | yields | simplifies | results | equals
                             | makes(?!\ sense) )
               | however (?! ,\ (?:it\ is|since|based|given|if\ we) )
               | (?:it|that)\ (?:checks|works) | (?:al)?though )
      | \( [a-z]{3,}\  .* \) \.? \Z"""
)
_NO_TELLING = r"""
      (?: cannot | can't | not\ possible\ to | impossible\ to | unable\ to | could\ not )
      \ (?:be\ )? (?: determin | solv | answer | find | calculat | work )
    | (?:not\ enough|insufficient)\ information
"""
_CANNOT_SAY = Phrases(_NO_TELLING)
GIVES_UP = Phrases(
    rf"""{_NO_TELLING} | no\ (?:\w+\ )?solution
      | no\ (?:real|such)\ \w+\ (?:satisf|work|exist) | set\ is\ empty"""
)
LABEL_LED = re.compile(r"[*\s]*+\(?[A-J][.):]\**\s")
OPENS_WITH_STATE = re.compile(r"\W*(?:Yes|No|True|False)[,.*]")

_PLAN = r"""
      let(?:['’]s|\ us|\ me)\b
    | (?:we|I)(?:\ have\ to|\ want|['’]ll(?!\ (?:go\ with|pick|say))|\ will\ now)\b
    | (?:we|I)\ need\ to\b (?! \ (?:add|append|assume)\ (?:that|the\ (?:fact|condition)|[`*]) )
    | to\ (?:determine|find|solve|answer|check|see|figure)\b [^:=]{0,300}
      ,\ (?: let | we\ (?:need|can|must|will|first|should|have\ to) | I\ (?:need|will) ) [^=]*+\Z
    | here(?:['’]s|\ is)\ (?:the|how|a|my|why)\ [^:]*+:?\Z | step\ \d+ (?:\W*\Z|:[^\d=]*+\Z)
    | (?: suppose | what\ if ) \b [^,]*+ \Z | (?: confidence | certainty ) \b [\w *]{0,8} :
    | (?: thought\ process | solution | answer | reasoning | 解 ) \W*\Z
"""
_PLEASANTRY = r"""
      I\ hope | hope\ th | feel\ free | please\b | thank | if\ you\ (?:have|need|want)\ [a-z]
    | (?:yes|no|sure|certainly)\W+(?: I\ can | I\ will | I['’]ll | let | here | problem )
    | (?: sure | certainly | of\ course | okay | ok | alright | done
        | (?:\w+\ ){1,2}(?:question|problem|puzzle) ) \W*\Z
"""
_SHRUG = r"""
      I(?:\ am|['’]m)\ (?:sorry|not\ sure|unable) (?! ,\ but\ (?:it|I\ think) )
    | I\ (?:do\ not|don['’]t)\ know | (?:I\ have\ )?no\ (?:idea|clue)
"""
_NO_CLAIM = pattern(
    rf"""\W*+ (?: (?:okay|ok|alright|so|now|first|next|then|well|sure|but|wait|hmm),?\ )*+
         (?: {_PLAN} | {_PLEASANTRY} | {_SHRUG} )"""
)
_WORKING = re.compile(
    r"=|.:|，|\A(?:Multiply|Divide|Add|Subtract|Use|Let|Set|Factor|Expand|Apply|Try|Substitute"
    r"|(?:First,? )?(?:[Cc]ompute|[Cc]alculate|[Ff]ind|[Ss]olve|[Ss]implify)) "
)
_OFFER = re.compile(r"(?i)\b(?:you|anything else|make sense|help|why)\b")
_DANGLING = re.compile(
    r"""(?: [,+=(\[\\^，] | \s[-*/]
          | \b(?: the | of | to | and | or | that | is | are | we | so | by | with | if | but | for
                | an | then | be | which | since | because | need | let | from ) ) \Z""",
    re.VERBOSE,
)
_LONG_REPLY = 1_500
_LONG_LINE = 200


def concludes(sentence: str) -> bool:
    return bool(_CONCLUSION.match(sentence) or _DEDUCTION.search(sentence))


def is_answer_field(sentence: str, asked: set[str]) -> bool:
    """Whether it reads "Label: neutral", or "Range: (0, 1]" where a range is asked for."""
    field = ":" in sentence and _FIELD.fullmatch(sentence)
    name = words.outline(field["name"]) if field else None
    return bool(name and name <= asked | _ANSWER_FIELDS)


def is_bare(sentence: str) -> bool:
    """Whether it is a few words that could be an answer by themselves."""
    return len(sentence.split(None, 3)) <= 3 and not _WORKING.search(sentence)


def is_direct(sentence: str) -> bool:
    return is_bare(sentence) or bool(OPENS_WITH_STATE.match(sentence) or LABEL_LED.match(sentence))


def is_claim(sentence: str, question: Question) -> bool:
    """False for plans, pleasantries, questions, words to the grader and quoted premises."""
    return not (
        sentence.endswith(("?", "？"))
        or _NO_CLAIM.match(sentence)
        or (len(sentence) > 12 and sentence in question.text and not question.options)
        or stance.ends_in_dismissal(sentence)
        or stance.TO_THE_GRADER.search(sentence)
        or (stance.disowns(sentence) and stance.disowns(main_clause(sentence)))
    )


def ends_by_giving_up(text: str, question: Question) -> bool:
    """Whether the last sentence says that there is no telling, where no option says so."""
    last = text[-_LONG_LINE:].rpartition("\n")[2].rpartition(". ")[2]
    return bool(_CANNOT_SAY.search(last)) and not question.options


def leaves_open(sentence: str) -> bool:
    """Whether a last sentence asks something, other than if more help is wanted."""
    return sentence.endswith(("?", "？")) and not _OFFER.search(sentence)


def is_cut_off(text: str) -> bool:
    """Whether the text stops in the middle of a sentence or a formula."""
    line = text[-300:].rpartition("\n")[2]
    if " " not in line or not any(map(str.isalnum, line)):
        return False
    # Whoever writes at such length ends with a full stop, and a loop never ends.
    rambles = len(text) > _LONG_REPLY and len(line) > _LONG_LINE
    if line[-1].isalnum() and (rambles or text[-_LONG_REPLY:].count(text[-20:]) > 3):
        return True
    return bool(
        _DANGLING.search(line[-10:])
        or line.count("\\(") > line.count("\\)")
        or line.count("\\[") > line.count("\\]")
        or ("\\" in line and line.count("{") > line.count("}") + line.count("\\{"))
    )
