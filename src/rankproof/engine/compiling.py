"""Compile the Coq sources with their generated goals, audit the assumptions, and ask Coq what it proved."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..checks import coq
from ..checks.coq import CLASSICAL, CoqTheorem, Record
from ..errors import InputError
from ..io.atomic import write_text
from ..theory.goals import Goal, Untranslatable, goal, identifier
from ..theory.goals.cases import examples
from ..theory.goals.files import EVALUATION, case_file, goal_files, module
from ..theory.terms import Proposition
from .loading import PAPERS

PACKAGES = "make coq " + " ".join(
    f"libcoq-mathcomp-{part}" for part in ("algebra-tactics", "analysis", "real-closed")
)
INSTALL = f"The proofs need Coq 8.16 and MathComp 1.15. On Debian 12: apt-get install {PACKAGES}"
CLOSED = "Closed under the global context"
# MathComp prints a sum over all of a type without the type, which is a part of what a theorem says.
NOTATIONS = r"""
From mathcomp Require Import all_ssreflect all_algebra mxtens reals.
Open Scope ring_scope. Unset Printing Implicit Defensive.
Notation "\sum_ ( i : t | P ) F" := (\big[+%R/0%R]_(i : t | P%B) F%R)
  (only printing, format "'[' \sum_ ( i  :  t  |  P ) '/  '  F ']'") : ring_scope.
Notation "\sum_ ( i : t ) F" := (\big[+%R/0%R]_(i : t) F%R)
  (only printing, format "'[' \sum_ ( i  :  t ) '/  '  F ']'") : ring_scope.
Notation "\sum_ ( i < n ) F" := (\big[+%R/0%R]_(i < n) F%R) (only printing) : ring_scope.
"""
OPTIONS = ("-Q", ".", "RankProof")


@dataclass(frozen=True)
class Fact:
    """The proof of a generated goal."""

    title: str  # the name of a classical theorem, or the id of a claim
    name: str  # in Coq, of both the proof and its goal
    file: str
    goal: Goal

    @property
    def module(self) -> str:
        """That of its goal."""
        return module(self.goal, is_claim=Path(self.file).parent.name in PAPERS)


def compile_afresh(folder: Path, statements: Mapping[str, Proposition]) -> Record:
    with tempfile.TemporaryDirectory() as build:
        return compile_in(Path(build), folder, statements)


def compile_in(build: Path, folder: Path, statements: Mapping[str, Proposition]) -> Record:
    """Compile a copy of the sources. Raises `InputError` if that fails, or if anything is assumed."""
    if not all(map(shutil.which, ("coqc", "coq_makefile", "make"))):
        raise InputError(f"Coq is not installed. {INSTALL}")
    sources = coq.sources(folder)
    facts = _facts(sources, statements)
    generated = goal_files({fact.name: (fact.module, fact.goal) for fact in facts})
    if EVALUATION in sources:
        generated |= case_file(examples())
    everything = sources | generated
    for file, text in everything.items():
        if not (build / file).exists() or (build / file).read_text(encoding="utf-8") != text:
            write_text(build / file, text)
    _run(build, "coq_makefile", *OPTIONS, "-arg", "-w", "-arg", "-all", *everything, "-o", "Makefile")
    _run(build, "make", "--silent", f"--jobs={min(os.cpu_count() or 1, 4)}")
    version = _run(build, "coqc", "--print-version").split()[0]
    theorems, definitions = _inspect(build, sources, _gate(build, everything, facts))
    goals = {fact.title: coq.digest(fact.goal.text) for fact in facts}
    return Record(version, coq.digest(json.dumps(sources)), theorems, definitions, goals)


def _facts(sources: dict[str, str], statements: Mapping[str, Proposition]) -> list[Fact]:
    """Only a statement with a proof gets a goal, so a new classical theorem changes nothing here."""
    found = []
    for qualified, file in _declared(sources, "Fact").items():
        name = qualified.partition(".")[2]
        titles = [title for title in statements if identifier(title) == name]
        if len(titles) != 1:
            raise InputError(f"{file} proves {name}, which is the name of {len(titles)} statements")
        found.append(Fact(titles[0], name, file, goal_of(statements, titles[0])))
    return found


def goal_of(statements: Mapping[str, Proposition], title: str) -> Goal:
    try:
        return goal(statements[title])
    except Untranslatable as error:
        raise InputError(f"“{title}” has no goal: {error}") from None


def _module(file: str) -> str:
    """Its absolute name, which nothing can hide."""
    return "RankProof." + file.removesuffix(".v").replace("/", ".")


def _inspect(
    build: Path, sources: dict[str, str], axioms: dict[str, list[str]]
) -> tuple[dict[str, CoqTheorem], dict[str, str]]:
    theorems = _declared(sources, "Theorem")
    if not theorems:
        return {}, {}
    modules = " ".join(map(_module, dict.fromkeys(theorems.values())))
    files = {Path(file).stem: file for file in sources}
    commands = {name: f"Check @{name}" for name in theorems}
    mentions, definitions = _reached(build, f"Require {modules}.", commands, files)
    commands |= definitions

    def uses(name: str, entered: set[str]) -> list[str]:
        """The definitions behind a name, each after those that it uses in turn."""
        found = []
        for other in mentions[name]:
            if other not in entered:
                entered.add(other)
                found += uses(other, entered)
                if other in definitions:
                    found.append(other)
        return found

    used = {name: uses(name, {name}) for name in theorems}
    needed = sorted({name for names in used.values() for name in names})
    asked = {name: commands[name] for name in [*theorems, *needed]}
    # Importing names one by one is many times faster than importing their modules.
    names = sorted({*asked, *(other for name in asked for other in mentions[name])})
    imports = [f"Import {name.replace('.', '(', 1)})." for name in names]
    shown = _ask(build, "\n".join([f"Require {modules}.", NOTATIONS, *imports]), asked)
    for name, text in shown.items():
        comment = _comment(sources[files[name.partition(".")[0]]], name)
        shown[name] = comment + text.removeprefix("@").split("\n\nArguments")[0]
    found = {
        name.partition(".")[2]: CoqTheorem(file, shown[name], used[name], axioms.get(name, []))
        for name, file in theorems.items()
    }
    if len(found) < len(theorems):
        raise InputError("two theorems have the same name")
    return found, {name: shown[name] for name in needed}


def _reached(
    build: Path, preamble: str, theorems: dict[str, str], modules: Iterable[str]
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """The names of ours that each theorem and definition mentions, and the command that shows a definition.

    Coq says what a name is, so it does not matter how the source declares it. While nothing is imported, Coq
    prints each of our names with its module, unlike a bound variable.
    """
    ours = re.compile(rf"\b(?:{'|'.join(modules)})(?:\.[\w']+)+")
    printed = _ask(build, preamble, theorems)
    about: dict[str, str] = {}
    commands: dict[str, str] = {}
    while new := {name for text in printed.values() for name in ours.findall(text)} - set(about):
        about |= _ask(build, preamble, {name: f"About {name}" for name in new})
        for name in new:  # of a finished proof, only the type counts
            commands[name] = f"Check @{name}" if f"{name} is opaque" in about[name] else f"Print {name}"
        printed |= _ask(build, preamble, {name: commands[name] for name in new})
    # Constructors and fields are shown with their type.
    members = {name for name in about if "Expands to: Constructor" in about[name]}
    for name, text in printed.items():
        if text.startswith("Record"):
            module = name.rpartition(".")[0]
            members |= {f"{module}.{field}" for field in re.findall(r"[{;]\s+([\w']+) :", text)}
    mentions = {name: ours.findall(text) for name, text in printed.items()}
    return mentions, {name: command for name, command in commands.items() if name not in members}


def _comment(source: str, name: str) -> str:
    """The comment right above a declaration, if it has one."""
    found = re.search(rf"\(\*(\* (?:(?!\*\)).)*\*\)\n)\w+ {name.partition('.')[2]}\s", source, re.DOTALL)
    return f"({found[1]}" if found else ""


def _gate(build: Path, sources: dict[str, str], facts: list[Fact]) -> dict[str, list[str]]:
    """The axioms of the theorems and examples in files on the real numbers. The others may have none.

    Each fact is checked against its goal here, where nothing is imported that could change what a name means.
    Each group is asked about as one term, so that Coq walks through the libraries only twice.
    """
    results = _declared(sources, "Theorem|Example")
    real = [name for name, file in results.items() if "realType" in sources[file]]
    groups = {"algebraic": "", "real": ""}
    for name in results:
        groups["real" if name in real else "algebraic"] += f"let _ := @{name} in "
    for fact in facts:
        claim, proof = f"RankProof.goals.{fact.module}.{fact.name}", f"{_module(fact.file)}.{fact.name}"
        groups["real" if fact.goal.is_real else "algebraic"] += f"let _ : {claim} := @{proof} in "
    preamble = f"Require {' '.join(map(_module, sources))}."
    preamble += "".join(f"\nDefinition {group} := {terms}tt." for group, terms in groups.items())
    printed = _ask(build, preamble, {group: f"Print Assumptions {group}" for group in groups})
    _axioms(printed["algebraic"], allowed=set())
    return dict.fromkeys(real, _axioms(printed["real"], allowed=CLASSICAL))


def _declared(sources: dict[str, str], keywords: str) -> dict[str, str]:
    """The file of each such declaration, by its name with its module."""
    pattern = re.compile(rf"^ *(?:{keywords}) ([\w']+)", re.MULTILINE)
    return {f"{Path(file).stem}.{name}": file for file in sources for name in pattern.findall(sources[file])}


def _ask(build: Path, preamble: str, commands: dict[str, str]) -> dict[str, str]:
    """What Coq prints for each command."""
    lines = [preamble, "Set Printing Width 100. Set Printing Depth 1000."]
    lines += [f'Redirect "answer{i}" {command}.' for i, command in enumerate(commands.values())]
    write_text(build / "Questions.v", "\n".join(lines) + "\n")
    _run(build, "coqc", *OPTIONS, "-w", "-all", "Questions.v")
    answers = [(build / f"answer{i}.out").read_text(encoding="utf-8") for i in range(len(commands))]
    return {
        name: re.sub(r" +\n", "\n", answer).strip() for name, answer in zip(commands, answers, strict=True)
    }


def _axioms(printed: str, allowed: set[str]) -> list[str]:
    """Whatever else Coq lists, such as an admitted proof or an unchecked fixpoint, is refused."""
    if printed == CLOSED:
        return []
    listed = sorted(re.findall(r"^\S+", printed.removeprefix("Axioms:"), re.MULTILINE))
    if not listed or set(listed) - allowed:
        raise InputError(f"a theorem or an example rests on an assumption.\n{printed}")
    return listed


def _run(build: Path, *command: str) -> str:
    environment = {key: value for key, value in os.environ.items() if key != "MAKEFLAGS"}
    done = subprocess.run(command, cwd=build, env=environment, capture_output=True, encoding="utf-8")
    if done.returncode:
        hint = f"\n{INSTALL}" if "Cannot find a physical path" in done.stderr else ""
        raise InputError(f"{command[0]} failed.\n{done.stderr[-4000:].strip()}{hint}")
    return done.stdout
