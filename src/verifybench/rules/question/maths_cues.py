"""The wording of a question that changes how mathematical answers compare."""

from verifybench.rules.question.cue import Cue

# What the answer is.
PERCENTAGE = Cue(
    r"(?<!\d )per ?cent|(?<![\d\\$ }])[\\$ ]{0,3}%|百分|prozent|pourcent|porcent|процент",
    "cent|%|百分|prozent|процент",
    "instructions",
)
RATE = Cue(
    r"\b(?:rate|yield|efficien|error|concentration|purity|margin|discount|return|growth|[a-z]{2}crease)",
    scope="request",
)
BASIS_POINTS = Cue("basis point", "basis point", "request")
RATIO = Cue(r"\b(?:ratios?|odds|proportion|scale)\b|比", "ratio|odds|proportion|scale|比")
ANGLE = Cue(r"\b(?:angles?|degrees)\b", "angle|degree", "request")
COUNT = Cue(r"how many|number of", "how many|number of", "request")
POINTS = Cue(r"coordinates of|\bpairs?\b|\bpoints\b", "coordinates|pair|points", "request")
INTERVAL = Cue(
    r"interval|\brange\b|set of (?:\w+ ){0,2}values|domain|inequalit|区间|范围",
    "interval|range|set of|domain|inequalit|区间|范围",
    "request",
)
VECTOR = Cue(r"vector|\bmatri|\blist\b|\barray\b|coordinates")
PLACE = Cue(r"point|\bcent(?:re|er)|vertex|translat")
MATRIX = Cue(r"\b(?:matri|operator|commut)", "matri|operator|commut")
CROSS_PRODUCT = Cue(r"\b(?:cross product|vectors?)\b", "cross|vector")
INTEGRAL = Cue(r"integra[lt]|antideriv|differential eq|∫|\\int(?![a-z])")
CURVE = Cue(r"equations? (?:of|for)|\b(?:lines?|ax[ie]s|asymptotes?|directrix)\b", scope="request")
FORMULA = Cue(r"in terms of|\b(?:simplify|expand|factor|expression|formula)\b")
ARITHMETIC = Cue(
    r"\b(?:write|create|make|form|find|give|build) (?:an?|the) (?:\w+ )?(?:expression|equation)"
    r"(?! (?:of|for)\b)|\b(?:restore|insert|dimensions)\b|exactly once|once each",
    "expression|equation|restore|insert|once|dimensions",
)
"""The sum is the answer, and not only its value."""
WHOLE_NUMBERS = Cue(
    r"(?:all|which|what) (?:the )?(?:positive )?(?:integers?|natural)|integer (?:val|sol)"
    r"|(?:find|determine) the (?:positive )?integers\b",
    "integer|natural",
    "request",
)
PRIMES = Cue(r"(?:all|which|what) (?:the )?primes?\b", "prime", "instructions")
NATURALS = Cue(r"positive integer|natural number", "positive|natural")
PARAMETER = Cue(r"(?:range|values?) of", "range of|value", "request")
DIRECTION = Cue(r"\ban? (?:normal |direction(?:al)? |eigen)vector|\ba basis", "vector|basis")
MONOTONY = Cue(
    r"(?:creasing|monotonic(?:ity)?) intervals?|intervals? of (?:monoton|increas|decreas)"
    r"|(?:which|what|the) intervals?[^.?]{0,80}creas|单调",
    "creas|monoton|单调",
    "request",
)
EXTREME = Cue(r"^(?!.*(?:find all|range)).*(?:most|least|minim|maxim|[lgwt]est\b)", scope="request")

# Its form.
EXACT = Cue(
    r"\bexact(?:ly)? (?:value|form|answer)s?\b|simplest radical form",
    "exact|radical",
    "instructions",
)
ROUNDING_TASK = Cue(
    r"\bround(?: off| the number)? \W{0,3}\d|is \W{0,3}[\d.,]++\W{1,3}rounded", "round"
)
"""The rounding is the whole task, so that a reply with more digits has not done it."""
LOWEST_TERMS = Cue(
    r"lowest terms|(?:simplest|reduced) (?:form|ratio)|(?:simplify|reduce) the fra",
    "lowest|simpl|reduce",
    "instructions",
)
FACTORED = Cue(
    r"(?:^|[.:] |\n)(?:completely |fully )?factor(?:i[sz]e)?\b(?! of)|factored form"
    r"|prime factori[sz]ation of \W*[\d,]+\W{0,2}(?:[.?]|$)"
    r"|as a product of prime|因式分解|分解因式",
    "factor|product of prime|分解",
)
EXPANDED = Cue(r"(?:^|[.:] |\n)(?:expand|multiply out)\b|expanded form", "expand|multiply out")
REWRITE = Cue(
    r"\b(?:simplif|expand|multipl[yi]|factor|rationali|evaluat|comput|calculat|reduc|(?:re)?write"
    r"|express|convert|combine|add|subtract|divide)|计算|化简",
    "simplif|expand|multipl|factor|rationali|evaluat|comput|calculat|reduc|write|express|convert"
    "|combine|add|subtract|divide|计算|化简",
)
CONVERTED = Cue(
    r"\bconvert|\b(?:as|to|into|in) (?:an? )?(?:\w+ )?"
    r"(?:decimal|fraction|percent|mixed|scientific)",
    "convert|decimal|fraction|percent|mixed|scientific",
)

# Its order.
_IN_ORDER = (
    r"(?:increasing|decreasing|ascending|descending|correct) order"
    r"|(?:(?:small|great|larg|low|high|bigg)est|least) to (?:the )?"
    r"(?:least|small|great|large|low|high|most)"
)
_COMMAND = r"(?:^|[.,:?)] |\band |\bthen |please )"
SORTED = Cue(
    rf"{_COMMAND}(?:sort|rank|order|arrange)\b|(?:{_COMMAND}(?:list|write|give|put|enter|state)"
    rf"|answers?|them)\b(?:[^.?]|\.\d){{0,200}}?(?:{_IN_ORDER})"
    rf"|(?:solutions|roots|values)(?: of \S+)?,? (?:listed )?(?:in|from) (?:{_IN_ORDER})",
    "sort|rank|order|arrange|est to|least to",
    "instructions",
)
SEQUENCE = Cue(
    r"in (?:that |this )?order\W*$|respectively\W*$"
    r"|\b(?:first|next|last) \w+ (?:terms|numbers|digits)"
    r"|coordinates|ordered (?:pair|triple)\b|\b(?:system|wh(?:at|ich) order)\b"
    r"|\b(?:output|print)\b(?! (?:\w+ ){0,2}answer)",
    scope="request",
)
ANY_ORDER = Cue(r"in (?:any|either) order|order (?:does not|doesn't) matter", "order")
SOLUTIONS = Cue(
    r"(?:find|determine|compute|list|enter|are) (?:all|every)\b"
    r"|\bpossible \w+s\b|\bfor wh(?:ich|at)"
    r"|\bsolve\b(?! (?:\w+ ){0,4}(?:problem|puzzle|task|question)s?\b)"
    r"|\b(?:solutions|roots|zeroe?s|eigenvalues|factors|divisors|intercepts|asymptotes)\b"
    r"|\b(?:values? of|find|determine) [\s$\\(]*[a-z](?=[\s$\\)]*(?:[.?]|such |for |so |\Z))"
    r"|\bvalues of \W*[a-z]\b(?![\s$\\)]*(?:,|and))|\b(?:what|which) (?:\w+ )?(?:values|numbers)\b"
    r"|\b(?:can|could) [^.?]*\bbe\b|\bset of\b"
    r"|\bcorrect (?:ones|statements|propositions)\b|所有|解方程",
    scope="instructions",
)
"""The values are all answers to one thing, so that their order says nothing."""
UNORDERED = Cue(r"\b(?:roots|zeroe?s|eigenvalues|factors|angles|sides)\b", scope="request")
"""They are so even if one is repeated."""

# Its subject.
POSITIVE = Cue(
    r"positive|> ?0|length|radius|\bside|\bedge|\barea\b|volume|height|distance|\bmass\b"
    r"|speed|velocity|angle|frequency|energy|circle|sphere"
)
MONEY = Cue(
    r"\\\$|(?<!\S)\$\d[\d,.]*+(?:[ ?,]+[a-z]{2}|[?.]|\Z)|[€£₹]|\b(?:dollars|euros|rupees)\b"
)
ACCOUNTS = Cue(
    r"\b(?:net (?:income|loss|change|cash)|cash flows?|balance sheet|earnings|fiscal|accounting"
    r"|income statement|operating (?:income|profit|margin)|ebitda?|npv)\b"
)
"""Brackets around an amount make it negative."""
REMAINDER = Cue(r"\b(?:[bp]?mod(?:ulo)?|remainder|congruen\w+|residue)\b")
OTHER_BASE = Cue(r"\bbase\b|(?:bi|ter|qui|se|septe|no)nary|octal|[aeo]decimal|[\d$]_\{?\(?\d")
LARGE_BASE = Cue(r"\bbase[- ]?\W{0,2}(1[1-9]|[23]\d)\b|hexadecimal", "base|hexa")
PI_AS = Cue(r"(?:pi|π)\W*(?:(?:as|is|be|to|approx|frac)\W+){0,3}(3\.14\d*|22\W+7)\b", "3.14|22")
UNSOLVED = Cue(r"\||vert|\\mid|\babs|solv|solution|inequalit|解")
"""A bound on |x| may be what it asks to have solved."""
COMPLEX = Cue(r"complex|vector|matri|bb\{c", "complex|vector|matri|bb{c")
ECCENTRICITY = Cue("eccentricity|离心率", "eccentricity|离心率")
