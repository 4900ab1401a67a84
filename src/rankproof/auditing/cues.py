"""The English words by which a manuscript says what it assumes, derives or doubts, as patterns."""


def _any(words: str) -> str:
    """Alternatives are parted by commas and line ends."""
    listed = (word.strip() for line in words.splitlines() for word in line.split(", "))
    return "(?:" + "|".join(filter(None, listed)) + ")"


# The moods. The last of these words before a formula decides.

DOUBTED = _any(r"""
    (?:(?<!hard )(?<!easy )to|will|shall|must|now|first|next|we|us) (?:(?!can)\w+ )?(?:show|prove|establish)
    ^(?:show|prove) that, claim, want, wish, need, suffices?, enough to, goal, aim, whether, unless
    either, equivalent to, hope, would, might, conjecture, tempting, rather than, instead of, ideally, think
""")
ASSUMED = _any(r"""
    assum(?:e[sd]?|ing|ptions?), suppos(?:e|ing), given(?! by), consider, fix, such that, with
    satisf(?:y|ies|ying), for (?:all|any|every|each|some), requir(?:e|es|ing), condition, constraints?
    subject to
""")
DEFINED = _any(r"""
    let(?:ting)?, (?:re)?defin(?:e[sd]?|ing), denot(?:e[sd]?|ing), set, put, writ(?:e|ing), where, given by
    introduc(?:e|ing), abbreviat\w+, updates?, iterations?, iterates?, rule, recursion, recurrence, model
    called, repeat, (?<=we )observe(?= ⟦)
""")
SUPPOSED = _any(r"""
    if, when, whenever, provided, as long as, case, otherwise, tak(?:e|ing), choos(?:e|ing), setting
    pick(?:ing)?, plugging, substituting, for, at, e\.g\.?, say
""")
DERIVED = _any(r"""
    then, thus, hence, so, therefore, since, because, as, note, notice, recall(?:ing)?, observe, by, using
    uses?d?, impl(?:y|ies|ying), ha(?:ve|s), get, gives?, yields?, obtains?, follows, know, conclude, shows
    see, becomes, find, means, holds, rearrang\w+, expand\w*, simplif\w+, arrive, leads, deduce, shown
    show, verify, check, proved, achieves, converges, equivalently
""")

# Anywhere in a sentence, these keep its formulas from being facts.

DENIAL = _any(r"""
    \b(?:not(?! hard| difficult| only)|never|cannot|no longer|neither|nor|only if|iff)\b
    \b(?:false|wrong|incorrect|fails?|mistaken?)\b
    n['’]t\b, ⟧,? or (?:else )?⟦, \bvice versa\b, \bwithout (?:assum|requir|suppos), \bunlike\b, \binitially\b
    \bone of the following\b
    \bnon-?symmetric, \b(?:prior|previous|earlier|existing) (?:works?|analys[ie]s)\b, \bcommon error\b
    \ban? (?:\w+ )?\w+ ⟦\d+⟧ is [^.;]*\b(?:if|when|whenever)\b
""")
REJECTS = r"\b(?:false|wrong|incorrect|fails?|mistaken?|error|not (?:true|hold)|tempting)\b"
EXAMPLE = r"^\W*(?:for (?:example|instance)|in the (?:\w+ )?(?:case|setting))\b"
ALLOWS = r"\b(?:even|possibly|allow\w*|perhaps|may|including|resp)\b"
ALLOWS_IN_BRACKETS = ALLOWS + r"|\b(?:case|if|when|or)\b"

# Up to a formula, these go on with the mood before them, as in “suppose that we have”.
GOES_ON = r"\b(?:(?:assume|suppose|if)(?: that)? \S+ ha(?:ve|s)|(?:defin|denot)\w+ [^,]*\b(?:as|by))\b[^,]*$"
NAMES = (
    r"\bthe (?:[\w-]+ ){0,2}"
    + _any(r"""
    errors?, residuals?, loss, risk, objective, function, matrix, vector, estimator, mean, average, gradient
""")
    + " $"
)
UNDER_IF = r"\b(?:if|when)\b(?:(?!\bthen\b)[^,])*$"
# Up to a display, these leave no doubt that it is given.
GIVES = (
    r"\b(?:let|define[sd]?|denote|assum(?:e|ing)|suppose|such that|if|subject to|where)\b"
    r"(?:(?!\b(?:then|have|get|obtain)\b)[^,;])*$"
)

# What a sentence after a display says of it ends at a conclusion.
REFERS_BACK = r"\b(?:first|second|third|last|final|above) (?:\w+ )?(?:(?:in)?equalit|step|line)"
CONCLUDES = r"\b(?:so|hence|thus|therefore|then|which|implies|and we|we (?:get|obtain|conclude))\b"
TAKES_BACK = (
    r"^\W*(?:(?:which|this|but this) )?(?:is|are|does|do|need|may|can|would be) ?(?:in general |generally )?"
    r"(?:not|n['’]t|false|wrong|incorrect)|^\W*fails\b"
)
# A whole sentence before a display may still deny it, or only set it as a goal.
ANNOUNCES = r"\bone of the following\b|"
ANNOUNCES += r"\bfollowing\b.*\b(?:false|wrong|incorrect|not)\b|\b(?:show|prove|wrong|false)\b.*\bfollowing\b"
# A reason that is not understood, and by which a step holds that would else be a slip.
SPECIAL_REASON = r"\b" + _any(r"""
    disjoint, binary, orthogonality, orthonormality
    (?:are|is) (?:mutually )?(?:orthogonal|perpendicular)(?! matri), commut
    independen, uncorrelated, idempoten, cross[- ]term, vanish, cancel\w* in expectation, zero[- ]mean
    mean[- ]zero, symmetry, solves?\b, solution (?:of|to), the equation\b(?! ⟦)
    fixed[- ]point, (?:equal|set\w*) to zero, Pythagor, look(?:ing)? for, if it holds that
    (?:with|condition|constraint|satisf\w+|requir\w+|assum\w+)(?: that| is| reads)?[:\s]*$
""")
ROUGH = r"\b" + _any(r"""
    modulo\b, ^over ⟦, It[oô]\b, (?:first|second)[- ]order (?:in|term), neglect, ignor, absorb, rescal
    omit, still denoted, up to (?:an? )?(?:\w+ )?(?:constant|factor|term|sign|scal)
""")
# Words that give a letter or a notation a meaning which the reading lacks.
FOREIGN = r"\b(?:complex|quaternion\w*|ring|group element|row vector|(?:density|self-adjoint) operator)s?\b"
MAP = r"^(?:is|be|are|denotes?) (?:(?!of )[\w-]+ ){0,3}"
MAP += r"(?:functions?(?! value)|map(?:ping)?s?|operators?|projection on(?:to)?)\b"
LINEAR = r"(?<![\w-])linear\b|subspace|\bspan\b|(?:column|row|null) ?space|matri"
ANY_NORM = r"\b(?:arbitrary|any|general|some|dual|non-Euclidean) norms?\b|\bnormed\b|\bBanach space"
PROPERTY = r"\b" + _any(r"""
    indicator, mask, one-hot, binary, adjacency, treatment, undirected, hat matri, unitary, imaginary
    perpendicular, orthonormal, disjoint, obtuse, acute, same sign, an? rotation, rotation matri, permutation
    stochastic matri, (?:doubly|row|column)[- ]stochastic, tight frame, projector, reflection
    identically, Rademacher, Bernoulli, normali[sz]ed, polynomial in
""")
# These are said of a letter once, and hold for its chapter.
STRUCTURE = r"\b" + _any(r"""
    stochastic matri, (?:doubly|row|column)[- ]stochastic, tight frame, projector, reflection, rotation
    unitary, (?:is|are|be) (?:normali[sz]ed|Rademacher)
""")
# Near a step, these may be why two symbols are equal, or why one is 1, 0 or positive.
HINTS = r"\b" + _any(r"""
    equal\b(?! to), same\b, (?:is|are|be|to|equals) (?:\w+ )?(?:one|unity|zero|constant)\b, unit\b, single\b
    cent(?:er|r)ed, i\.i\.d, iid, exchangeab, stationarity, homosced, has converged, preserv, synchroni
    small enough, sufficiently small, aligned
    equilibrium, full step, without loss, non-?negative, ReLU, monoton, symmetric, undirected
""")
SYMMETRIC = r"\b(?:PSD|covariance|Hermitian|self-adjoint|Gram|Laplacian|adjacency|kernel matrix|Hessian)\b"
RANDOM = r"\b(?<!non-)(?:random\w*|stochastic|distribut\w+|drawn|sampled|prior|noise|stopping time|adaptive"
RANDOM += r"|line[- ]search|Polyak|uniform on|AdaGrad|Adam|Poisson|Gaussian|Rademacher|Bernoulli)\b"

# Words by which a fact holds only for some values.
ON_AN_EVENT = r"\bwith (?:\w+ )?probability\b(?! (?:one|1)\b)|\bon (?:the|this|that) event\b"
ON_AVERAGE = r"\b(?:in expectation|on average)\b"
AT_TIMES = r"\b" + _any(r"""
    eventually, unless, except, infinitely (?:often|many), sometimes, asymptotically
    (?:after|during|until|before) (?:the |a )?(?:[\w-]+ )?(?:phase|period|stage|burn|warm)
    (?:successful|serious|null|good|bad|accepted|rejected) (?:iter|step|round)
    at the (?:last|first|final) (?:iter|step|round), after ⟦\d+⟧ (?:iter|step|round)
""")
QUANTIFIES = r"\bfor (?:all|any|every|each|(?=distinct|almost|most))((?: ?[a-z-]+){0,4}) $"
PLAIN_NOUN = (
    r"(?: (?:fixed|given|two|real|pair of))?(?: "
    + _any(r"""
    ind(?:ex|ices), iterations?, (?:time ?)?steps?, times?, rounds?, layers?
    samples?, examples?, coordinates?, vectors?, points?, matri(?:x|ces), functions?
    integers?, numbers?, reals?, scalars?, constants?, values of
""")
    + ")?"
)
NARROWS = r"⟦\d+⟧(?:(?:,? and |, )⟦\d+⟧)*"
NARROWS += r" (?:with|such|s\.t|satisfying|in|on|close|near|for which|that|outside|from)\b"
PICKS_BEFORE = r"\b(?:odd|even|some|large|small|an index|there (?:is|exists?)(?: an?)?(?: \w+)?) $"
PICKS_AFTER = r"⟦\d+⟧ (?:(?:is |be )?(?:odd|even|large|small)|(?:is|be|denotes?) (?:the|an) (?:\w+ )?index)"

# Words that take facts back: those of the proof so far, all assumptions, and those of one symbol.
TURNS = r"\b(?:the converse|conversely|(?:other|reverse|opposite) (?:direction|implication)|induct\w+ step)\b"
REFUTES = r"contradict|\bimpossible\b|\babsurd\b"
DROPS = r"\b(?:drop|remov|relax|lift|dispens|without(?! loss))\w* (?:\w+ ){0,3}(?:assum|hypothes)"
DROPS += r"|\bnon-?(?:convex|smooth|symmetric) (?:case|setting)|no longer (?:assum|requir)"
DROPS += r"|⟧ is (?:only|merely|no longer) (?:⟦\d+⟧-)?(?:smooth|convex|Lipschitz|symmetric|positive|assumed)"
MOVES_ON = (
    r"\b(?:(?:an)?other|different|second|alternative|modified|instead,? (?:we )?(?:use|run|consider)"
    r"|(?:turn|switch|move on)\w* to|(?:now|next),? (?:we )?(?:consider|use|run|study))"
    r"(?: (?!this|above|same|our)[\w'-]+){0,4}"
    r" (?:method|algorithm|scheme|variant|update|descent|optimi[sz]er)s?\b"
)
VARIANT = r"\b(projected|proximal|stochastic|accelerated|momentum|Nesterov|heavy|mirror|Newton|Adam|clipped)"
VARIANT += r"(?:\b|['’]s)(?: [\w-]+){0,2}? (?:descent|method|algorithm|scheme|update|iterates|SGD|GD)"
WIDENS = r"\b(?:arbitrary|general|negative|now any)(?: (?:square|matri\w+|vectors?|functions?))* "
WIDENS += r"(?:⟦\d+⟧(?:,? and |, ))*$"

# In a theorem, a sentence without any of these is its conclusion.
SETS_UP = r"\b(?:let|suppose|assume|if|consider|given|fix|denote|define|set|where|under|then|here)\b"
HAND_MADE_THEOREM = r"^(?:theorem|lemma|proposition|corollary|claim) [\dA-Z.]*\d(?: \(.*\))?[.:]"
FOR_ALL = r"\bfor (?:all|any|every|each)\b"
RENEWS = r"\b(?:let|for (?:an? )?(?:arbitrary|general))(?: [a-z]+){0,2} (?:⟦\d+⟧(?:,? and |, ))*$"
BORROWS = r"\b(?:as in|assumptions|conditions|hypotheses|setting)\b"

# Cases

_NEXT = r"(?:first|now|next|finally|second|on the other hand),?"
CONDITION = r"^\W*(?:(?:if|when)\b|for ⟦)"
UNREAD_CONDITION = r"^\W*(?:if|when(?! \w+ing)|whenever|provided|in the (?:\w+ )?case)\b"
ONLY_IF = r"\b(?:if|when|whenever|provided|as long as|case)\b"
CHOOSES = rf"^\W*(?:{_NEXT} )?(?:we )?(?:now )?(?:take|choose|pick|case|consider|suppose|assume)\b"
OTHERWISE = r"^\W*(?:otherwise|else|conversely)\b"
SUMS_UP = r"^\W*(?:thus|hence|therefore|finally|altogether|putting|combining|in summary|together|overall)\b"
OPENS_CASE = r"^\W*" + _any(rf"""
    case\b, {_NEXT} (?:we )?(?:suppose|assume|consider the case)
    (?:suppose|assume) (?:first|now|next|instead), (?:we )?(?:\w+ )?(?:consider|treat) the (?:\w+ )?case
""")
ENDS_CASE = r"^\W*" + _any(rf"""
    (?:otherwise|else|conversely|more generally|for (?:an? )?(?:general|arbitrary))\b
    in (?:the|both|either|all|any) (?:\w+ )?cases?, {_NEXT} (?:if|when|consider), now let ⟦\d+⟧ be an?\b
    (?:combining|putting) (?:the|both) (?:\w+ )?cases, .*\b(?:the general case|in general)\b
""")
ABSURD = r"\b(?:suppose|assume)\b.*(?:contradiction|contrary)|(?:suppose|assume) (?:not|otherwise)"
ABSURD += r"|(?:contradiction|contrary)\b.*\b(?:suppose|assume)\b|by contradiction"
