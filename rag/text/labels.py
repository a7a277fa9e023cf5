"""Name an abstract after what it introduces."""

import re
from collections.abc import Iterator

from rag.text.sentences import split_sentences

_LABEL_WORDS = 7
_LABEL_CHARS = 80

_CAPITALISED = r"(?=[\w-]{0,40}[A-Z])[^\W_][\w+^*]*+(?:[-./&@][\w+^*]++)*+"
_JOINER = r"(?:(?:of|via|from|to|in|the|by|on|as) )"
_NAME = rf"[\"“'‘`]?(?P<name>{_CAPITALISED}(?: {_JOINER}?{_CAPITALISED}){{0,7}}+)[\"”'’]?"
_SHORT = (
    r"\( ?(?:(?:or|dubbed|called|named|termed|abbreviated as) )?"
    rf"(?P<short>{_CAPITALISED})(?: for short)? ?\)"
)
_KIND = (
    r"(?:method|approach|model|framework|algorithm|system|dataset|benchmark|technique|"
    r"architecture|corpus|toolkit|library|metric|optimizer|pipeline)"
)
_CLASS_NOUN = rf" (?:{_KIND}s|based|type|style|solution|technique|approach|strategy|task|problem)"
_OURS = r"\b(?:[Oo]ur(?: proposed| new| novel)?|[Tt]he (?:proposed|resulting))"

_INTRODUCES = re.compile(
    r"\b(?:(?:[Ww]e|I|[Tt]his (?:paper|work|study|article))(?: \w+){0,2}? "
    r"(?:(?:propos|introduc|releas|creat|devis)e[sd]?|(?:present|develop|design|construct)(?:s|ed)?"
    r"|builds?|built)|(?P<subjectless>and (?:propose|introduce|present)s?"
    r"|by (?:proposing|introducing|presenting|designing|developing)))\b:?,? "
)
_AUTHORS = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Tt]his (?:paper|work|study|article))\b")
_IS_NEW = re.compile(rf"\b(?:an? (?:new|novel)|is (?:proposed|introduced))\b|{_OURS} [^,]*,? \(?$")
_CALLS = re.compile(
    r"(?<![\w-])(?:called|named|dubbed|termed|coined|namely|referred to as|"
    rf"(?P<we>[Ww]e (?:call|name|dub|term|coin|refer to)(?: it| (?:this|our) {_KIND})?))"
    r",?(?: as)?(?: the)? "
)
_OUR_NAMED = re.compile(
    rf"{_OURS} (?:{_KIND}(?:, (?:the )?| \(| )|(?=[\w+-]*[A-Z][\w+-]* {_KIND}\b)|(?<=proposed ))"
)
_PROPOSED_HERE = re.compile(
    rf"{_SHORT} (?:{_KIND} )?(?:is )?(?:proposed|introduced) (?:in this|here)"
)
_NAMED = re.compile(rf"(?P<article>(?:the|an?)(?: novel| new)? )?{_NAME}")
_UNCAPITALISED = re.compile(
    r"(?!(?:an?|the|our|this|new|novel|here|instead) )[a-z][\w-]+(?: [a-z][\w-]+){1,3}(?=[,:] an? )"
)
_ABBREVIATED = re.compile(rf"(?P<long>(?:[^\s;:()]+ ){{1,14}}?){_SHORT}(?P<head> [a-z]+)?")
_APPOSED = re.compile(
    rf"(?:an?|the first) (?:[^;:()]{{3,120}}?[,:]|(?P<plain>[^;:()]{{3,80}}?) {_KIND}) {_NAME}"
    r"(?=\.|,(?! and)| \(| (?:that|which|to|for|by) )"
)
# After one of these, a phrase has moved on from the new thing to what it uses or is for.
_MOVES_ON = re.compile(
    r"(?<![\w-])(?:that|which|for|to|of|in|on|with|by|from|using|based|via|into|under|where|over|"
    r"two|three|several|like|including|as)(?![\w-])|(?:,| [-–—]+) (?:an?|the) "
)
_ENDS_NAME = re.compile(r"$|[,.:;]| ?[-–—(]| (?:to|that|which|for|an?|as|where|by|with|and|in)\b")
_FIELD_TERM = re.compile(
    r"(?:LLM|LM|PLM|MLLM|VLM|NLP|NLU|NLG|RL|MARL|ML|AI|DL|NN|DNN|CNN|RNN|GNN|GCN|GAN|VAE|MLP|LSTM|"
    r"MDP|SGD|ODE|PDE|SDE|NMT|MT|QA|VQA|NER|NLI|ASR|FL|SSL|OOD|NAS|MCMC|PEFT|MoE|KG|KD|RAG|MRI|CT|"
    r"PCR|DNA|RNA|[1-4]D|Transformer|Bayesian|Gaussian|English|Chinese|Python|.)s?"
)


def method_name(text: str) -> str | None:
    """The name of the method, model or data set that the abstract itself introduces.

    Of several, such as a system and its parts, it is the one that the abstract uses most.
    """
    names = [
        name
        for start, end in split_sentences(text)
        for name in _candidates(text[start:end])
        # A name that is in use before it is introduced is prior work's.
        if name and not _FIELD_TERM.fullmatch(name) and not _mentions(name, text[:start])
    ]
    return max(names, key=lambda name: _mentions(name, text), default=None)


def derive_label(text: str) -> str:
    """A stand-in for a missing title: the method's name, else the opening words."""
    if name := method_name(text):
        return name
    opening = " ".join(text.split()[:_LABEL_WORDS])[:_LABEL_CHARS]
    return opening if opening == text else opening.rstrip(" ,;:") + "…"


def _mentions(name: str, text: str) -> int:
    return len(re.findall(rf"(?<![\w-]){re.escape(name)}s?(?!\w)", text))


def _candidates(sentence: str) -> Iterator[str | None]:
    """Names that one sentence gives to the authors' own work, the surest first."""
    verbs = [
        verb
        for verb in _INTRODUCES.finditer(sentence)
        if not verb["subjectless"] or _AUTHORS.search(sentence, 0, verb.start())
    ]
    for verb in verbs:
        yield _introduced(sentence[verb.end() :])
    for calls in _CALLS.finditer(sentence):
        before = sentence[: calls.start()]
        is_new = _IS_NEW.search(before) and _AUTHORS.search(before)
        if calls["we"] or is_new or any(verb.end() <= calls.start() for verb in verbs):
            phrase = sentence[calls.end() :]
            yield _abbreviation(phrase) or _name(phrase, certain=True)
    for ours in _OUR_NAMED.finditer(sentence):
        phrase = sentence[ours.end() :]
        if _NAMED.match(phrase):
            yield _abbreviation(phrase) or _name(phrase, certain=True)
    if proposed := _PROPOSED_HERE.search(sentence):
        yield proposed["short"]


def _introduced(phrase: str) -> str | None:
    """The name in what follows "we propose"."""
    if name := _abbreviation(phrase) or _name(phrase, certain=False):
        return name
    if (uncapitalised := _UNCAPITALISED.match(phrase)) and not _MOVES_ON.search(uncapitalised[0]):
        return uncapitalised[0]
    apposed = _APPOSED.match(phrase)
    if apposed is None or _MOVES_ON.search(apposed["plain"] or ""):
        return None
    rest = phrase[apposed.start("name") :]
    return _abbreviation(rest) or _name(rest, certain=True)


def _name(phrase: str, *, certain: bool) -> str | None:
    """The name that opens a phrase. Unless `certain`, it must not merely describe a noun."""
    match = _NAMED.match(phrase)
    if match is None:
        return None
    name, rest = match["name"], phrase[match.end() :]
    short = re.match(f" ?{_SHORT}", rest)
    if short and (" " in name or len(short["short"]) < len(name)):
        return short["short"]
    is_coined = " " not in name and sum(map(str.isupper, name)) > 1 and "-based" not in name
    if match["article"]:
        heads_kind = is_coined and re.match(rf" {_KIND}\b", rest)
        stands_alone = " " in name and _ENDS_NAME.match(rest)
        return name if match["article"] == "the " and (heads_kind or stands_alone) else None
    return name if _ENDS_NAME.match(rest) or (certain and (is_coined or rest[0] == ")")) else None


def _abbreviation(phrase: str) -> str | None:
    """The LN of "a long name (LN)", if what it abbreviates begins before the phrase moves on."""
    match = _ABBREVIATED.match(phrase)
    if match is None:
        return None
    # In "a post-training quantization (PTQ) solution", the short name is the field's.
    only_describes = bool(re.fullmatch(_CLASS_NOUN, match["head"] or ""))
    long, short = match["long"], match["short"]
    moves_on = _MOVES_ON.search(long)
    head = long[: moves_on.start()] if moves_on else long
    letters = re.sub(r"[\W\d_]", "", short.lower())
    # Initials in another order: "the Beam search with Adaptive width (A-BS)".
    initials = {word[0].lower() for word in long.split()[1:]}
    is_reordered = "-" in short and len(letters) > 2 and set(letters) <= initials
    if is_reordered and re.match("the [A-Z]", long):
        return short
    for word in re.finditer(r"\b(?!an? )\w", head):
        spelt = long[word.start() :]
        remaining = iter(spelt.lower())
        is_title = spelt[0].isupper() and len(re.findall(r" [a-z]{5,}", spelt)) < 2
        if (
            spelt[0].lower() == letters[0]
            and "," not in spelt
            and (is_title or not (moves_on or only_describes))
            and all(letter in remaining for letter in letters)
        ):
            return short
    return None
