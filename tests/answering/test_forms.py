import pytest

from rag.answering.forms import yes_no_statement


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Does MossNet need labels?", "MossNet does need labels."),
        ("Tea and sleep: is there a link?", "Tea and sleep: there is a link."),
        ("Do U.S. adults sleep 7.5 hours?", "U.S. adults sleep 7.5 hours."),
        ("Are WHO limits safe?", "WHO limits safe."),
        ("Coffee: a cause of insomnia?", "Coffee is a cause of insomnia."),
        ("Naps for night nurses: safe and useful?", "Naps for night nurses is safe and useful."),
        ("MossNet: batch size?", None),
        ("The roof forecasting paper: which datasets?", None),
        ("What does MossNet need?", None),
        ("Can you say who wrote it?", None),
    ],
)
def test_the_statement_that_a_yes_affirms(question, statement):
    assert yes_no_statement(question, ["MossNet"]) == statement
