"""What TeX's commands are for."""

from derivations.terms.notation import GREEK


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def _table(rows: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, listed in rows.items() for spelling in listed.split()}


LETTERS = commands(" ".join(GREEK)) | commands(
    "varrho varsigma varpi varkappa varSigma varPhi varTheta varLambda varOmega varGamma varDelta "
    "imath jmath hbar infty"
)
BOLD = commands("mathbf boldsymbol bm pmb textbf mathbfit symbf bold mathbold boldmath")
ALPHABETS = commands("mathcal mathbb mathscr mathfrak mathds mathbbm mathsf Bbb")
UPRIGHT = commands(
    "mathrm operatorname text textrm textnormal textup mathit textit textsf texttt mathtt textsc "
    "mbox hbox emph mathop mathnormal operatornamewithlimits"
)
SWITCHES = {r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\rm": r"\mathrm", r"\it": r"\mathit"}
SWITCHES |= {r"\sf": r"\mathsf", r"\tt": r"\mathtt"}
ACCENTS = _table(
    {
        r"\hat": r"\hat \widehat",
        r"\tilde": r"\tilde \widetilde",
        r"\bar": r"\bar \overline \widebar",
        r"\vec": r"\vec \overrightarrow",
        r"\dot": r"\dot",
        r"\ddot": r"\ddot",
        r"\check": r"\check",
        r"\breve": r"\breve",
        r"\underline": r"\underline",
    }
)
GAPS = commands("quad qquad hfill")
SPACES = {" ", "~", "\\ ", "\\\n", r"\,", r"\;", r"\:", r"\!", r"\>", r"\/"} | commands(
    "thinspace medspace thickspace enspace enskip negthinspace space"
)
SIZES = commands(
    "left right middle big Big bigg Bigg bigl bigr bigm Bigl Bigr Bigm biggl biggr biggm Biggl "
    "Biggr Biggm mleft mright"
)
IGNORED = commands(
    "displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag strut "
    "mathstrut checkmark qed square blacksquare Box small footnotesize scriptsize tiny large Large "
    "normalsize hline centering noindent footnotemark qedhere"
)
DISCARDED = commands("label tag phantom hphantom hspace mspace ref eqref footnote cite")
"""These go with their argument."""
WRAPPERS = commands(
    "boxed fbox framebox ensuremath smash mathclap mathllap mathrlap cancel bcancel xcancel "
    "mathord mathbin mathrel lefteqn shoveleft shoveright substack mathinner mathopen mathclose "
    "Aboxed"
)
BRACES = commands("underbrace overbrace underbracket overbracket")
STACKS = commands("overset stackrel underset")
DOTS = commands("dots ldots cdots vdots ddots dotsc dotsb dotsm dotsi hdots")
FRACTIONS = commands("frac dfrac tfrac cfrac nicefrac sfrac")
BINOMIALS = commands("binom dbinom tbinom")
BIG = commands("sum prod int iint nabla partial")
PRODUCTS = _table(
    {
        r"\cdot": r"\cdot \cdotp \bullet \centerdot",
        r"\times": r"\times",
        "*": r"* \ast \star",
        "/": r"/ \div",
        r"\odot": r"\odot",
        r"\circ": r"\circ",
        r"\otimes": r"\otimes",
        r"\oslash": r"\oslash",
    }
)
TRANSPOSES = words(r"T \top \intercal \mathsf{T} \mathbf{T} \mathcal{T}")
RELATIONS = _table(
    {
        "=": "=",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \defeq",
        "=:": r"\eqqcolon \eqcolon",
        "equiv": r"\equiv",
        "!=": r"\neq \ne",
        "<": r"< \lt",
        ">": r"> \gt",
        "<=": r"\leq \le \leqslant \leqq",
        ">=": r"\geq \ge \geqslant \geqq",
        "prec": r"\prec",
        "preceq": r"\preceq \preccurlyeq",
        "succ": r"\succ",
        "succeq": r"\succeq \succcurlyeq",
        "propto": r"\propto \varpropto",
        "approx": r"\approx \simeq \cong \ll \gg \lesssim \gtrsim \asymp \approxeq",
        "in": r"\in",
        "sim": r"\sim",
        "perp": r"\perp \bot \Perp \indep \independent",
        "to": r"\to \rightarrow \longrightarrow \mapsto",
        "gets": r"\leftarrow \gets \longleftarrow",
        "set": r"\subset \subseteq \supset \supseteq \notin \ni",
    }
)
ARROWS = _table(
    {
        "implies": r"\implies \Rightarrow \Longrightarrow \therefore \leadsto \rightsquigarrow",
        "iff": r"\iff \Leftrightarrow \Longleftrightarrow \leftrightarrow \longleftrightarrow",
        "if": r"\impliedby \Leftarrow \Longleftarrow",
    }
)
OPENING = _table(
    {"(": "(", "[": "[", r"\{": r"\{ \lbrace", r"\langle": r"\langle", "{": "{"}
    | {r"\lfloor": r"\lfloor", r"\lceil": r"\lceil", "|": r"\lvert", r"\|": r"\lVert"}
)
CLOSING = _table(
    {")": ")", "]": "]", r"\}": r"\} \rbrace", r"\rangle": r"\rangle", "}": "}"}
    | {r"\rfloor": r"\rfloor", r"\rceil": r"\rceil", "|": r"\rvert", r"\|": r"\rVert"}
)
BARS = _table({"|": r"| \vert \mid", r"\|": r"\| \Vert \parallel"})
MARKS = commands(
    "top intercal dagger prime pm mp cup cap setminus backslash forall exists neg lnot wedge vee "
    "land lor oplus emptyset varnothing sqrt over choose begin end not bigcup bigcap oint colon "
    "sharp triangle uparrow downarrow bmod pmod mod cr"
)
"""Commands that are never the name of a quantity."""
ROW_ENVIRONMENTS = words("aligned split gathered alignedat multlined align eqnarray gather")
ROW_ENVIRONMENTS |= words("equation multline alignat flalign subequations IEEEeqnarray")
MATRICES = words("matrix pmatrix bmatrix Bmatrix vmatrix smallmatrix psmallmatrix bsmallmatrix")
OPERATORS = words("tan cot sec csc coth arctan arcsin arccos lg arg lim sup inf Pr softmax")
BARE_WORDS = words(
    "log exp tanh sin cos cosh sinh det max min diag trace Var var Cov cov sign sgn ReLU relu MSE "
    "RSS SSE CE BCE MAE ELBO NLL Bias Beta Gamma Bernoulli Poisson Bern Dir Tr tr ln KL "
    "argmax argmin"
)
"""Names that people type without a backslash."""
