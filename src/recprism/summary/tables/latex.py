"""Tables as LaTeX for pdflatex, in ASCII and with the packages booktabs and graphicx alone."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from functools import partial
from textwrap import wrap

from recprism.summary.tables.table import Table

_COLUMN_CHARACTERS = 60
_LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l"}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"
_SYMBOLS = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    # In braces, these join neither a ligature nor the line break before them.
    **{sign: f"{{{sign}}}" for sign in "[]*`"},
    **{letter: f"\\{name}{{}}" for letter, name in (_LETTERS | {"Ł": "L", "ı": "i"}).items()},
    **{c: f"$\\{name}$" for c, name in zip("αβγδεζηθικλμνξπρστ", _GREEK.split(), strict=True)},
    **dict(zip("‘’“”–—", ["{`}", "'", "``", "''", "--", "---"], strict=True)),
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "−": "$-$",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307", "`'^~=u.", strict=True))
_ACCENTS |= dict(zip("\u0308\u030a\u030b\u030c\u0327", '"rHvc', strict=True))


def as_latex(table: Table) -> str:
    """A table too wide for one column of a paper spans both."""
    table, left_out = _without_empty_rows(table)
    shown = partial(
        table.markup, escape=escape, bold=r"\textbf{%s}", raised=r"\textsuperscript{%s}"
    )
    environment = "table*" if _characters(table) > _COLUMN_CHARACTERS else "table"
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        rf"\begin{{{environment}}}",
        r"\centering\small\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{escape(table.caption)}}}",
        rf"\label{{{_label(table.name)}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join('l' if text else 'r' for text in table.text_columns)}}}",
        r"\toprule",
        " & ".join(map(_heading, table.columns, table.text_columns, strict=True)) + r" \\",
    ]
    for rows in table.groups:
        lines.append(r"\midrule")
        for at, row in enumerate(rows):
            cells = ["" if table.is_grouped and at else shown(row[0]), *map(shown, row[1:])]
            lines.append(" & ".join(cells) + r" \\")
    lines += [r"\bottomrule", r"\end{tabular}}", r"\par\smallskip\footnotesize\raggedright"]
    lines += [rf"\textsuperscript{{{m}}} {escape(note)}\par" for note, m in table.notes.items()]
    lines += [rf"{escape(sentence)}\par" for sentence in left_out]
    return "\n".join([*lines, rf"\end{{{environment}}}", ""])


def _without_empty_rows(table: Table) -> tuple[Table, list[str]]:
    """Rows that hold only names and dashes give way to sentences that say why."""
    kept, names_by_reason = [], defaultdict(list)
    for row in table.rows:
        numbers = [cell.value for cell in row if not cell.is_text]
        if numbers and all(number is None for number in numbers):
            reason = "; ".join(dict.fromkeys(note for cell in row for note in cell.notes))
            names_by_reason[reason].append(" / ".join(c.shown for c in row if c.is_text))
        else:
            kept.append(row)
    if not kept:
        return table, []
    sentences = [
        f"Left out{f' ({reason})' if reason else ''}: {'; '.join(names)}."
        for reason, names in names_by_reason.items()
    ]
    return replace(table, rows=kept), sentences


def _characters(table: Table) -> int:
    """About how wide the table is."""
    columns = zip(*table.rows, strict=True)
    return sum(2 + max(len(cell.shown + cell.shown_spread) for cell in each) for each in columns)


def _label(name: str) -> str:
    return "tab:" + re.sub(r"[^\w.+-]", lambda found: f"U{ord(found[0]):X}", name, flags=re.ASCII)


def _heading(text: str, is_text: bool) -> str:
    """On several lines, so that a wide table shrinks less."""
    lines = wrap(text, 28 if is_text else 12, break_long_words=False, break_on_hyphens=False)
    side, stacked = "l" if is_text else "r", r" \\ ".join(map(escape, lines))
    return rf"\shortstack[{side}]{{{stacked}}}"


def as_document(tables: list[Table]) -> str:
    """A document that shows every table on a page of its own."""
    pages = "".join(f"{as_latex(table)}\\clearpage\n" for table in tables)
    return (
        "\\documentclass{article}\n\\usepackage{booktabs,graphicx}\n"
        "\\textwidth=7.5in \\oddsidemargin=-0.5in \\textheight=9.5in \\topmargin=-0.8in\n"
        f"\\begin{{document}}\n{pages}\\end{{document}}\n"
    )


def escape(text: str) -> str:
    """A character that pdflatex's fonts lack is written as its code point."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(map(_character, text.replace("--", "-\0-"))).replace("\0", "{}")


def _character(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character == "\0" or (character.isascii() and character.isprintable()):
        return character
    parts = unicodedata.normalize("NFKD", character)
    base, accent = parts[0], parts[1:]
    if base.isascii() and base.isalpha() and accent in _ACCENTS:
        return f"\\{_ACCENTS[accent]}{{{base}}}"
    if parts.isascii() and parts.isprintable():
        return escape(parts)
    return f"{{[}}U+{ord(character):04X}{{]}}"
