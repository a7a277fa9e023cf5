"""Name an abstract after what it introduces."""

import re

from rag.text.sentences import split_sentences

_LABEL_WORDS = 7
_WORD = r"[^\W_][\w+^*]*(?:[-./&@][\w+^*]+)*"
_CAPITALISED = rf"(?=[\w-]*[A-Z]){_WORD}"
_NAME = rf"{_CAPITALISED}(?: (?:(?:of|and|for|with|via|from|to|in|the|by|on|as) )?{_CAPITALISED}){{0,7}}"
_QUOTED = rf"[\"“'‘`]?(?P<name>{_NAME})[\"”'’]?"
_SHORT = rf"\((?:(?:or|dubbed|called|named|termed|short for|abbreviated as) )?(?P<short>{_CAPITALISED})(?: for short)?\)"

_INTRODUCES = re.compile(
    r"\b(?:[Ww]e|I|[Tt]his (?:paper|work|study|article))(?: \w+){0,2}? "
    r"(?:(?:propos|introduc|releas|creat|devis)e[sd]?|(?:present|develop|design|construct)(?:s|ed)?|"
    r"builds?|built)\b:?,? "
)
_CALLS = re.compile(
    r"\b(?:called|named|dubbed|termed|coined|(?:we|which we) (?:call|name|dub|term|coin)(?: it| this)?|"
    rf"we refer to as|referred to as|namely),?(?: as)?(?: the)? {_QUOTED}(?: {_SHORT})?"
)
_OURS = re.compile(
    r"\b(?:[Oo]ur(?: proposed| new| novel)?|[Tt]he (?:proposed|resulting)) "
    r"(?:method|approach|model|framework|algorithm|system|dataset|benchmark|technique|solution)"
    rf"(?:, | \(| ){_QUOTED}(?: {_SHORT})?(?=[,)]| [a-z]+s\b)"
)
_DIRECT = re.compile(rf"(?P<article>(?:the|an?)(?: novel| new)? )?{_QUOTED}(?P<rest>.{{0,60}})")
_DEFINED = re.compile(rf"(?P<long>(?:[^\s,;:()]+ ){{1,12}}?){_SHORT}")
_APPOSED = re.compile(
    rf"an? [^,;:()]{{5,120}}[,:] {_QUOTED}(?: {_SHORT})?(?=[,.]| (?:that|which|to|for) )"
)
# After one of these, a phrase has moved on from the new thing to what it uses or is for.
_MOVES_ON = re.compile(
    r"\b(?:that|which|for|to|of|in|on|with|by|from|using|based|via|into|under|where|over|and)\b"
)
_ENDS_NAME = re.compile(r"$|[,.:;]| ?[-–—(]| (?:to|that|which|for|an?|as|where|by|with|and|in)\b")
_FIELD_TERM = re.compile(
    r"(?:LLM|LM|PLM|MLLM|VLM|NLP|NLU|NLG|RL|MARL|ML|AI|DL|NN|DNN|CNN|RNN|GNN|GCN|GAN|VAE|MLP|LSTM|"
    r"MDP|SGD|ODE|PDE|SDE|NMT|MT|QA|VQA|NER|NLI|ASR|FL|SSL|OOD|NAS|MCMC|MRI|CT|PCR|DNA|RNA|[1-4]D|"
    r"Transformer|Bayesian|Gaussian|English|Chinese|Python|I)s?"
)


def method_name(text: str) -> str | None:
    """The name of the method, model or data set that the abstract itself introduces."""
    for start, end in split_sentences(text):
        sentence = text[start:end]
        for name in _candidates(sentence):
            if name and len(name) > 1 and not _FIELD_TERM.fullmatch(name):
                return name
    return None


def derive_label(text: str) -> str:
    """A stand-in for a missing title: the method's name, else the opening words."""
    if name := method_name(text):
        return name
    words = text.split()
    opening = " ".join(words[:_LABEL_WORDS])[:80]
    return opening if opening == " ".join(words) else opening.rstrip(" ,;:.") + "…"


def _candidates(sentence: str) -> list[str | None]:
    """Names in one sentence, the surest first."""
    names = []
    for verb in _INTRODUCES.finditer(sentence):
        phrase = sentence[verb.end() :]
        names += [_direct(phrase), _named(_CALLS.search(phrase)), _defined(phrase)]
        names.append(_named(_APPOSED.match(phrase)))
    if (calls := _CALLS.search(sentence)) and (
        calls[0].startswith(("we ", "which we "))
        or re.search(
            r"\b(?:[Oo]ur|[Tt]he (?:proposed|resulting)) [^,]*,? \(?$", sentence[: calls.start()]
        )
    ):
        names.append(_named(calls))
    return [*names, _named(_OURS.search(sentence))]


def _named(match: re.Match[str] | None) -> str | None:
    return (match["short"] or match["name"]) if match else None


def _direct(phrase: str) -> str | None:
    """The name in "we propose Name, a ..."."""
    match = _DIRECT.match(phrase)
    if match is None:
        return None
    name, rest = match["name"], match["rest"]
    if short := re.match(f" ?{_SHORT}", rest):
        return short["short"] if " " in name or len(short["short"]) < len(name) else name
    if match["article"] and (match["article"] != "the " or " " not in name):
        return None
    return name if _ENDS_NAME.match(rest) else None


def _defined(phrase: str) -> str | None:
    """The short name in "we propose a long name (LN)"."""
    match = _DEFINED.match(phrase)
    return match["short"] if match and not _MOVES_ON.search(match["long"]) else None
