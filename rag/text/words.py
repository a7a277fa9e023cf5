"""Words, their stems, and which of them carry meaning."""

import re
import unicodedata
from functools import lru_cache

from snowballstemmer.porter_stemmer import PorterStemmer

# A word with its inner punctuation: "GPT-4V", "CIFAR-10/100", "3.5", "Adam+".
WORD = re.compile(r"[^\W_]+(?:[-./][^\W_]+)*\+*")
_PLAIN_WORD = re.compile(r"[^\W_]+")

STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the this that these those there here some any each every both all other another such
        i me my we us our you your he him his she her it its they them their one ones someone
        am is are was were be been being do does did done doing have has had having
        can could may might must shall should will would s t
        what whats which who whom whose when where why how whether
        and or but nor so yet if then than as because while although though
        of in on at to for from by with about into onto over under between through during per via vs
        not no also too very just only more most much many please tell""",
    )
)


def words(text: str) -> list[str]:
    """Runs of letters and digits, in lower case and without accents, as the index splits them."""
    folded = unicodedata.normalize("NFKD", text.lower())
    if not folded.isascii():
        folded = "".join(letter for letter in folded if not unicodedata.combining(letter))
    return _PLAIN_WORD.findall(folded)


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return str(PorterStemmer().stemWord(word))


def stems(text: str) -> set[str]:
    return set(map(stem, content_words(text)))


def overlap(part: str, whole: str) -> float:
    """The share of one text's stems that another has."""
    wanted = stems(part)
    return len(wanted & stems(whole)) / len(wanted) if wanted else 0.0


def find_phrase(phrase: str, text: str) -> re.Match[str] | None:
    """The phrase as whole words, whatever its letter case, hyphens, spaces or plural."""
    if not (parts := _PLAIN_WORD.findall(phrase)):
        return None
    pattern = r"[\W_]{0,3}".join(map(re.escape, parts))
    if len(parts[-1]) > 2:
        pattern = pattern.removesuffix("s") + "s?"
    return re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", text, re.IGNORECASE)


def is_coined(word: str) -> bool:
    """Whether the spelling marks a name wherever it stands: "DRSM", "LoRA", "Magic123"."""
    return any(
        any(map(str.isupper, part[1:])) or (part[:1].isupper() and any(map(str.isdigit, part)))
        for part in word.split("-")
    ) or bool(re.fullmatch(r"[A-Z]\w*-(?:[A-Z](?:-\w+)*|\d[\w.]*)", word))


def names(text: str) -> list[str]:
    """Coined words, and runs of capitalised words other than a sentence's first word alone."""
    found = list(WORD.finditer(text))
    plain = [m[0] for m in found if m[0].isalpha() and m[0].lower() not in STOP_WORDS]
    capitals_tell = any(word.islower() for word in plain) or any(m[0] in STOP_WORDS for m in found)
    if not capitals_tell and text.isupper() and len(found) > 2:
        return []
    runs: list[list[re.Match[str]]] = []
    coined = []
    for match in found:
        word = match[0]
        if is_coined(word):
            coined.append(word)
        elif capitals_tell and word[0].isupper() and word.lower() not in STOP_WORDS:
            if text[: match.start()].rstrip()[-1:] in ("", ".", "?", "!", ":"):
                continue
            if runs and text[runs[-1][-1].end() : match.start()] == " ":
                runs[-1].append(match)
            else:
                runs.append([match])
    phrases = [text[run[0].start() : run[-1].end()] for run in runs]
    return list(dict.fromkeys(coined + [phrase for phrase in phrases if len(phrase) > 1]))


def initials(phrase: str) -> set[str]:
    """The acronym, as a stem, that a phrase of three or four words may go by."""
    spellings = (words(phrase), content_words(phrase))
    return {stem("".join(word[0] for word in each)) for each in spellings if 3 <= len(each) <= 4}
