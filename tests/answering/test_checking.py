import random

import pytest

from rag.answering.draft import MAX_DRAFT_CHARACTERS, check_claim, check_draft
from rag.answering.guards import find_fault
from rag.errors import UsageError
from rag.text.quantities import quantities
from rag.text.voice import sentences_of, text_of


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("MossNet reduces forecast error by up to 14% in summer.", "supported"),
        ("Green tea does not improve sleep.", "supported"),
        ("MossNet reduces forecast error by 14% in summer.", "contradicted"),
        ("MossNet reduces forecast error by up to 14% in winter.", "contradicted"),
        ("MossNet needs 40 hours of compute for each building.", "contradicted"),
        ("MossNet always lowers the forecast error.", "not_stated"),
        ("BeeTrack increases the tracking error by 31%.", "contradicted"),
        ("Green tea improves sleep.", "contradicted"),
        ("MossNet was evaluated on the HiveScan dataset.", "not_stated"),
        ("Penguins can fly to Mars.", "not_stated"),
    ],
)
def test_verdicts(store, models, claim, verdict):
    assert check_claim(store, models, claim).verdict == verdict


def test_a_cited_sentence_is_checked_against_that_paper(store, models):
    sentence = "Bees prefer blue flowers to red ones"
    draft = rf"{sentence} \citep{{pollen}}. {sentence}. [@tea] {sentence}~\cite{{nobody}}."
    right, wrong, unknown = check_draft(store, models, draft)
    assert right.verdict == "supported" and right.sources[0].paper.key == "pollen"
    assert wrong.verdict == "not_stated" and wrong.sources[0].paper.key == "tea"
    assert (unknown.verdict, unknown.unknown_keys) == ("not_stated", ("nobody",))


def test_an_overlong_draft_is_refused(store, models):
    with pytest.raises(UsageError, match="limit"):
        next(check_draft(store, models, "a" * (MAX_DRAFT_CHARACTERS + 1)))


def test_no_sentence_is_at_fault_against_itself_and_any_changed_figure_is(sample_store):
    chance, changed = random.Random(0), 0
    for paper in sample_store.papers():
        for text in (text_of(paper, span) for span in sentences_of(paper)):
            assert find_fault(text, text) is None
            for quantity in quantities(text):
                if text[quantity.start].isdigit():
                    digits = str(chance.randrange(700, 999))
                    assert find_fault(
                        text[: quantity.start] + digits + text[quantity.start :], text
                    )
                    changed += 1
    assert changed > 30
