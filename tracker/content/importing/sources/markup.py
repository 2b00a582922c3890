"""Takes the markup and the marks of print out of text, and words any JSON value."""

import html
import re

from tracker.text import clean_text

_MAX_DEPTH = 5
_BREAK = re.compile(r"<(?:/p|/li|/div|br ?/?)>", re.IGNORECASE)
_TAG = re.compile(
    r"</?[a-z][a-z0-9]{0,20}(?:\s[^<>]{0,500})?/?>|\*{2,3}|(?<![\w*])\*(?=\w)|(?<=[:.])\*|\b_|_\b",
    re.IGNORECASE,
)
_LINK = re.compile(
    r"!?\[([^\[\]]{0,200})\]\([^()]{0,300}\)|\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]|]{0,200})\]\]"
)
# What is left of a link to a rule, as in `Sphere [Area of Effect]|XPHB|Sphere`.
_RULE_LINK = re.compile(r"\b[A-Z][a-z]{1,20}(?: \[[A-Za-z ]{1,30}\])?\|[A-Z]{2,6}\|")
_OF_PRINT = str.maketrans(
    {
        "ﬀ": "ff",
        "ﬁ": "fi",
        "ﬂ": "fl",
        "ﬃ": "ffi",
        "ﬄ": "ffl",
        "ﬅ": "st",
        "ﬆ": "st",
        "`": "",
        "‐": "-",
    }
)
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])- ?[\n ] ?(?!and |or |to )(?=[a-z])")
_ENDS_BEFORE_A_HYPHEN = ("foot", "non", "two", "shape", "half", "humanoid", "self")
_MARKUP = re.compile(r"[<*_&\[|`\xadﬀ-ﬆ‐]")


def without_markup(text: str) -> str:
    """Returns the text without HTML, Markdown's emphasis and links, and ligatures."""
    if not _MARKUP.search(text):
        return text
    text = _LINK.sub(lambda link: "" if link[0][0] == "!" else link[1] or link[2] or "", text)
    text = html.unescape(_TAG.sub("", _BREAK.sub("\n", _RULE_LINK.sub("", text))))
    return text.translate(_OF_PRINT).replace("\xad\n", "-\n").replace("\xad", "")


def with_words_mended(text: str) -> str:
    """Joins the words that a line's end has broken, even if a space now stands for that end."""

    def join(found: re.Match[str]) -> str:
        return "-" if text.endswith(_ENDS_BEFORE_A_HYPHEN, 0, found.start()) else ""

    if "-\n" not in text and "- " not in text:
        return text
    return re.sub(r"(?<=\d-)[\n ](?=f)", "", _BROKEN_WORD.sub(join, text))


def in_words(value: object, depth: int = 0) -> str:
    """Writes any JSON value as text that a GM can read."""
    if depth > _MAX_DEPTH or value is None:
        return ""
    if isinstance(value, str):
        return clean_text(with_words_mended(without_markup(value)))
    if isinstance(value, list):
        return "; ".join(filter(None, [in_words(each, depth + 1) for each in value]))
    if isinstance(value, dict) and value.get("name") and value.get("desc"):
        return ": ".join(in_words(value[key], depth + 1) for key in ("name", "desc"))
    if isinstance(value, dict):
        return ", ".join(
            key if each is True else f"{key} {in_words(each, depth + 1)}"
            for key, each in value.items()
            if each or type(each) is int
        )
    if isinstance(value, bool):
        return "yes" if value else "no"
    return clean_text(with_words_mended(without_markup(str(value))))
