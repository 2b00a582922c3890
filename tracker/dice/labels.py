"""The words after a term of a dice expression, such as `slashing` in `1d8+3 slashing`."""

import re

from tracker.errors import Refusal
from tracker.text import quoted

MAX_LABEL = 200

DICE = r"[0-9]* ?d(?: ?(?:[0-9]+|%)|[fF]\b)"
_NUMBER = r"[-+]? ?[0-9(]"
# A sign ends a label if a term follows it: in `half-orc` and `STR/DEX`, none does.
_NEXT_TERM = rf"[-+*/] ?(?:{_NUMBER}|{DICE})"
_QUOTED = r""""[^"]*"|“[^”]*”|\[[^\]]*\]|\([^\W\d][^()\d]*\)|# .*|#[^\W\d]\w*"""
_LABEL = re.compile(rf"(?:{_QUOTED}|(?!{_NEXT_TERM}).)*", re.IGNORECASE)
_LABEL_IN_BRACKETS = re.compile(rf"(?:{_QUOTED}|(?!{_NEXT_TERM})[^)])*", re.IGNORECASE)

# What other dice rollers would take for an operation, and ours would pass over in silence.
_OPERATION = re.compile(
    r"""
      (?<!\w)[0-9]*d(?:[0-9]+|%)(?!\w)              # more dice, with no sign before them
    | [<>=≤≥≠^]\ ?[-+]?[0-9(]                     # a comparison or a power
    | (?<!\w)(?:plus|minus|times|x)\ ?[0-9]
    | ^(?:plus|minus|times)\b
    | ^(?:half|halved|doubled?|twice)$
    | \ \+                                          # a modifier by name, as in + STR
    | \ (?:kh|kl|dh|dl|r|ro|rr)[0-9]
    | ^(?:k|kh|kl|d|dh|dl|r|ro|rr|ra|e|mi|ma|min|max|cs|cf|f|t|p|s)[0-9]
    | ^(?:k|kh|kl|dh|dl|r|ro|rr|min|max|cs|cf)(?:$|\ [0-9])
    | ^explod\w+\b | \brerolls?\ [0-9] | ^rerolls?\b
    | ^[^\w\s#@"“'\[]\ ?[0-9]                        # any other sign before a number
    | ^[()!%.,0-9]
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ASKS_TO_KEEP = re.compile(
    r"^(?:keep|drop)\b(?! [^hl0-9])|\b(?:keep|drop) (?:the )?(?:high|low|best|worst)"
    r"|\b(?:dis)?adv(?:antage)?$|^dis$",
    re.IGNORECASE,
)


def label_end(text: str, start: int, in_brackets: bool) -> int:
    match = (_LABEL_IN_BRACKETS if in_brackets else _LABEL).match(text, start)
    assert match
    return match.end()


def check_label(label: str, keeps_dice: bool) -> None:
    """`keeps_dice`: the expression has `kh` or the like, so `advantage` only describes it."""
    if len(label) > MAX_LABEL:
        raise Refusal(f"A roll's label has at most {MAX_LABEL} characters.")
    unquoted = re.sub(_QUOTED, "_", label)
    if _ASKS_TO_KEEP.search(unquoted) and not keeps_dice:
        raise Refusal(f"Cannot read {quoted(label)}. To keep some dice, write 2d20kh1 or 4d6dl1.")
    if _OPERATION.search(unquoted):
        advice = " To count dice, write 6d6>=5 with no spaces." if label[0] in "<>≤≥" else ""
        raise Refusal(
            f"Cannot read {quoted(label)}. Dice are written like 2d6+1; if this is a label, "
            f"put it in quotes.{advice}"
        )
