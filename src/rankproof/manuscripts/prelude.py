"""What the commands of LaTeX and of some installed packages come to in a formula."""

LATEX = r"""
\let\@frac\frac \def\frac#1#2{\@frac{#1}{#2}} \let\dfrac\frac \let\tfrac\frac \let\nicefrac\frac
\let\@binom\binom \def\binom#1#2{\@binom{#1}{#2}} \let\dbinom\binom \let\tbinom\binom
\def\xspace{ } \def\protect{} \def\empty{} \def\@empty{} \def\space{ } \def\@gobble#1{} \def\@firstofone#1{#1}
\def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@nameuse#1{\csname#1\endcsname}
\def\mleft{\left} \def\mright{\right} \def\delimsize{} \def\lefteqn#1{#1} \newcommand\MoveEqLeft[1][]{&}
\def\shoveleft#1{#1} \def\shoveright#1{#1} \newcommand\displaybreak[1][]{} \def\qedhere{} \def\cr{\\}
\def\mathchoice#1#2#3#4{#1} \def\mathpalette#1#2{#1\displaystyle{#2}} \def\currentgrouptype{0}
\def\scaleobj#1#2{#2} \def\cancelto#1#2{#2} \def\widebar{\overline} \def\vcentcolon{:}
\def\Tilde{\tilde} \def\Hat{\hat} \def\Bar{\bar} \def\Vec{\vec} \def\Dot{\dot} \def\Check{\check}
\def\hdots{\dots} \def\centernot{\not} \newcommand\tikzmarknode[3][]{#3} \def\tikzmark#1{}
\def\texorpdfstring#1#2{#1} \newcommand\hyperref[2][]{#2} \def\multicolumn#1#2#3{#3}
\def\symbf{\mathbf} \def\symbfup{\mathbf} \def\symbfit{\bm} \def\symbb{\mathbb} \def\symcal{\mathcal}
\def\symup{\mathrm} \def\symsfup{\mathsf} \def\symfrak{\mathfrak} \def\symscr{\mathscr}
\def\varGamma{\Gamma} \def\varDelta{\Delta} \def\varTheta{\Theta} \def\varLambda{\Lambda} \def\varPi{\Pi}
\def\varSigma{\Sigma} \def\varPhi{\Phi} \def\varPsi{\Psi} \def\varOmega{\Omega}
\def\defeq{\coloneqq} \newcommand\xlongequal[2][]{\overset{#2}{=}} \def\m@th{}
\def\eqalign#1{\begin{aligned}#1\end{aligned}} \def\pmatrix#1{\begin{pmatrix}#1\end{pmatrix}}
\def\newtoggle#1{\expandafter\newif\csname if#1\endcsname} \let\newbool\newtoggle \let\newboolean\newtoggle
\def\settoggle#1#2{\csname#1#2\endcsname} \let\setbool\settoggle \let\setboolean\settoggle
\def\toggletrue#1{\settoggle{#1}{true}} \let\booltrue\toggletrue
\def\togglefalse#1{\settoggle{#1}{false}} \let\boolfalse\togglefalse
\def\splitfrac#1#2{#1#2} \def\splitdfrac#1#2{#1#2} \def\adjustlimits{} \newcommand\smashoperator[2][]{#2}
"""

_BARS = r"\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiter\abs\lvert\rvert"
_PHYSICS = r"""
\def\@derivative#1#2#3#4{\frac{#1\IfValueT{#2}{^{#2}}\IfValueT{#4}{#3}}
  {#1\IfValueTF{#4}{#4}{#3}\IfValueT{#2}{^{#2}}}}
\DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty[] \DeclarePairedDelimiter\Bqty\{\}
\DeclarePairedDelimiter\vqty|| \DeclarePairedDelimiter\expval\langle\rangle \let\ev\expval
\def\qty{\@ifnextchar\bgroup\Bqty{}} \let\quantity\qty \def\order#1{\mathcal{O}\left(#1\right)}
\DeclareMathOperator\tr{tr} \let\Tr\tr \let\trace\tr \DeclareMathOperator\rank{rank}
\NewDocumentCommand\vb{sm}{\mathbf{#2}} \NewDocumentCommand\va{sm}{\vec{\mathbf{#2}}}
\NewDocumentCommand\vu{sm}{\hat{\mathbf{#2}}} \def\vdot{\cdot} \def\cross{\times} \def\grad{\nabla}
\def\div{\nabla\cdot} \def\curl{\nabla\times} \def\laplacian{\nabla^2} \def\flatfrac#1#2{#1/#2}
\NewDocumentCommand\dd{o}{\mathrm{d}\IfValueT{#1}{^{#1}}}
\NewDocumentCommand\dv{somg}{\@derivative{\mathrm{d}}{#2}{#3}{#4}}
\NewDocumentCommand\pdv{somgg}{\IfValueTF{#5}{\frac{\partial^2#3}{\partial#4\partial#5}}
  {\@derivative\partial{#2}{#3}{#4}}}
\NewDocumentCommand\ip{smg}{\left\langle#2,\IfValueTF{#3}{#3}{#2}\right\rangle} \let\innerproduct\ip
\def\pmqty#1{\begin{pmatrix}#1\end{pmatrix}} \def\bmqty#1{\begin{bmatrix}#1\end{bmatrix}}
\NewDocumentCommand\mqty{d()o}{\IfValueT{#1}{\pmqty{#1}}\IfValueT{#2}{\bmqty{#2}}}
\NewDocumentCommand\qq{sm}{\quad\text{#2}\quad} \def\qc{,\quad} \def\qand{\qq{and}} \def\qor{\qq{or}}
\def\qif{\qq{if}} \def\qfor{\qq{for}} \def\qall{\qq{all}} \def\qsince{\qq{since}}
"""
_COMMATH = r"""
\DeclarePairedDelimiter\del() \DeclarePairedDelimiter\sbr[] \DeclarePairedDelimiter\cbr\{\} \let\set\cbr
\def\dif{\mathrm{d}}
"""
# Of the first order only. With an option or a star, they come to a command that is not known.
_DERIVATIVES = r"""
\def\@quotient#1#2#3{\frac{#1#2}{#1#3}} \def\odif{\@ifnextchar\bgroup{\mathrm{d}}\odifWithOptions}
\def\odv{\@ifnextchar\bgroup{\@quotient{\mathrm{d}}}\odvWithOptions}
\def\pdv{\@ifnextchar\bgroup{\@quotient\partial}\pdvWithOptions}
"""
_DIFFCOEFF = r"""
\NewDocumentCommand\@ratio{momm}{\frac{#1\IfValueT{#2}{^{#2}}#3}{#1#4\IfValueT{#2}{^{#2}}}}
\def\diff{\@ratio{\mathrm{d}}} \def\diffp{\@ratio\partial}
"""
PACKAGES = {
    "diffcoeff": _DIFFCOEFF,
    "esdiff": _DIFFCOEFF,
    "physics": _BARS + _PHYSICS,
    "commath": _BARS + _COMMATH,
    "derivative": _DERIVATIVES,
}

# What KaTeX and MathJax know, beyond LaTeX.
MARKDOWN = r"""
\def\R{\mathbb{R}} \def\N{\mathbb{N}} \def\Z{\mathbb{Z}} \def\bold{\mathbf} \def\require#1{}
\def\lang{\langle} \def\rang{\rangle} \def\infin{\infty}
"""
