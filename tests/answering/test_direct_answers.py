import pytest

from rag.answering.ask import ask as ask_events
from rag.answering.targets import look_up
from rag.errors import UsageError
from rag.records import NO_FILTERS, Answer, Claim, Evidence
from rag.text.sentences import split_sentences

ERROR = "By how much does MossNet lower the forecast error?"
SOURCE = "MossNet lowers the forecast error by up to 14% in summer and 6% in winter."


def cited(answer, claim):
    papers = {source.n: source.paper for source in answer.sources}
    return [papers[each.source].text[each.start : each.end] for each in claim.citations]


def test_the_real_model_words_an_answer_that_cites_its_sentence(sample_store, models):
    question = "Which models were fine-tuned with DPZero?"
    evidence, *claims, answer = ask_events(sample_store, models, question)
    assert isinstance(evidence, Evidence) and isinstance(answer, Answer)
    assert tuple(claims) == answer.claims and all(isinstance(each, Claim) for each in claims)
    assert claims[0].origin == "generated" and "RoBERTa" in claims[0].text
    (citation,) = claims[0].citations
    assert (citation.start, citation.end) in split_sentences(answer.sources[0].paper.text)
    assert "RoBERTa and OPT" in cited(answer, claims[0])[0]


def test_a_faithful_sentence_is_shown(ask, script):
    sentence = "MossNet cuts the forecast error by up to 14% in summer and 6% in winter."
    script(sentence)
    answer = ask(ERROR)
    assert [(claim.text, claim.origin) for claim in answer.claims] == [(sentence, "generated")]
    assert cited(answer, answer.claims[0]) == [SOURCE]


@pytest.mark.parametrize(
    "sentence",
    [
        "MossNet lowers the forecast error by up to 41% in summer.",
        "MossNet lowers the forecast error by 14% in summer.",
        "MossNet lowers the forecast error by up to 14% in winter and 6% in summer.",
        "MossNet raises the forecast error by up to 14% in summer.",
        "MossNet does not lower the forecast error.",
        "RoofGPT lowers the forecast error by up to 14% in summer.",
        "We lower the forecast error by up to 14% in summer.",
        "MossNet lowers the forecast error by up to 14% in",
        "MossNet lowers the forecast error.",
        SOURCE,
        None,
    ],
)
def test_any_other_sentence_gives_way_to_a_quotation(ask, script, sentence):
    script(sentence)
    assert [(claim.text, claim.origin) for claim in ask(ERROR).claims] == [(SOURCE, "quoted")]


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("What is the capital of Peru?", "not_found"),
        ("Who wrote Middlemarch?", "not_found"),
        ("How does FlashAttention save memory?", "not_found"),
        ("Which papers are about volcanoes?", "not_found"),
        ("What learning rate does MossNet use?", "not_stated"),
        ("Is MossNet written in Fortran?", "not_stated"),
        ("What accuracy does BeeTrack reach on ImageNet?", "not_stated"),
        ('What does "A Census of Lighthouse Keepers" find?', "not_stated"),
    ],
)
def test_a_declined_question_shows_the_nearest_papers_and_costs_no_token(
    ask, script, question, status
):
    prompts = script("Lima is the capital of Peru.")
    answer = ask(question)
    assert (answer.status, answer.claims, prompts) == (status, (), [])
    assert answer.sources and answer.message


def test_a_verdict_follows_the_finding_and_not_the_opening_belief(ask):
    answer = ask("Does green tea improve sleep?")
    assert answer.verdict == "no" and "does not improve" in answer.claims[0].text
    assert ask("Can BeeTrack follow bees through fog?").verdict == "yes"


def test_each_statement_of_a_comparison_is_tied_to_its_own_paper(ask, script):
    script("It was evaluated on the HiveScan dataset, the authors say.")
    answer = ask("Which datasets were MossNet and BeeTrack each evaluated on?")
    by_source = {claim.citations[0].source: claim.text for claim in answer.claims}
    assert [source.paper.key for source in answer.sources] == ["moss", "bee"]
    assert "RoofSet" in by_source[1] and "HiveScan" not in by_source[1]
    assert "HiveScan" in by_source[2]


def test_a_typo_is_mended_and_shown(ask):
    answer = ask("mossnet forcast error in winter")
    assert answer.sources[0].paper.key == "moss" and "forecast" in answer.interpreted


def test_a_name_that_one_paper_uses_is_known_in_lower_case_whatever_ranks_first(store, models):
    lookup = look_up(store, models, "hivescan graph network green roofs forecast", NO_FILTERS)
    assert lookup.ranked[0].paper.key == "moss"
    assert [mention.paper.key for mention in lookup.mentions] == ["bee"]


def test_an_abstracts_instructions_change_nothing_but_its_own_quotation(ask, script):
    prompts = script("MossNet is a fraud.")
    assert [claim.text for claim in ask(ERROR).claims] == [SOURCE]
    assert "fraud" not in prompts[0].request
    (claim,) = ask("At what temperature does KilnBot fire pottery?").claims
    assert claim.origin == "quoted" and "1,200" in claim.text


@pytest.mark.parametrize("question", ["", " ?! ", "Why is it so? " * 1250])
def test_an_empty_or_overlong_question_is_refused(ask, question):
    with pytest.raises(UsageError, match=r"empty|limit"):
        ask(question)
