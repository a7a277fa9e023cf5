from dataclasses import replace

import pytest
from scripted import made_up, record, unfound

from rag.errors import RagError
from rag.library import conversations
from rag.library.importing import add
from rag.library.removal import remove
from rag.records import Answer, Citation, Claim, Coverage, Filters, Seconds, Source

SECRET = "Zyzzyva weevils were counted on forty palms during two wet seasons."


def answer_citing(papers, rest=()):
    return Answer(
        question="What was found?",
        status="answered",
        seconds=Seconds(0.1, 0.5, 1.0),
        sources=tuple(Source(n, paper) for n, paper in enumerate(papers, 1)),
        claims=tuple(
            Claim(paper.text, "quoted", (Citation(n, 0, len(paper.text)),), "Findings")
            for n, paper in enumerate(papers, 1)
        ),
        filters=Filters(year_from=2000, papers=("a", "b")),
        coverage=Coverage(len(papers), len(papers) + len(rest), True, tuple(rest)),
    )


@pytest.fixture
def papers(store):
    add(store, [record(key="weevils", text=SECRET, authors=("Quux Example",)), *made_up(30)])
    return store.papers()


def test_conversations_are_kept_whole_and_listed_latest_first(store, papers, open_library):
    answer = answer_citing(papers[:2], rest=papers[2:5])
    follow_up = replace(answer, question="And then?")
    first = conversations.append(store, None, answer)
    second = conversations.append(store, None, follow_up)
    assert conversations.append(store, first, follow_up) == first

    reopened = open_library()
    assert conversations.turns(reopened, first) == [answer, follow_up]
    listed = [(c.id, c.title, c.turns) for c in conversations.list_conversations(reopened)]
    assert listed == [(first, "What was found?", 2), (second, "And then?", 1)]
    conversations.delete(reopened, first)
    assert [c.id for c in conversations.list_conversations(store)] == [second]


def test_an_old_citation_opens_the_same_text_after_a_merge(store, papers):
    conversation = conversations.append(store, None, answer_citing(papers[:1]))
    assert add(store, [record(title="Weevils", text=f"  {SECRET.upper()}")]).updated
    (turn,) = conversations.turns(store, conversation)
    assert turn.sources[0].paper.text == store.find("weevils").text == SECRET


def test_a_removed_paper_is_gone_from_every_index_conversation_and_file(store, papers):
    gone, version = papers[0], store.version()
    vector = store.vectors([gone.id])[gone.id][0]
    alone = conversations.append(store, None, answer_citing([gone]))
    shared = conversations.append(store, None, answer_citing(papers[:3]))
    conversations.append(store, shared, answer_citing(papers[1:2], rest=[gone]))
    assert store.vector_search(vector, k=1)[0][0] == gone.id

    assert remove(store, [gone.id, gone.id]) == [gone]

    assert store.version() > version
    assert (store.find("weevils"), store.authors(), store.frequency("weevils")) == (None, {}, 0)
    assert gone.id not in dict(store.index.nearest(vector, 40) + store.vector_search(vector, k=40))
    assert store.index.fault() is None
    assert conversations.turns(store, alone) == []
    first, second = conversations.turns(store, shared)
    assert (first, second.coverage.rest) == (answer_citing(papers[1:3]), ())
    for path in filter(lambda path: path.is_file(), store.folder.rglob("*")):
        assert b"yzzyva" not in path.read_bytes(), path
    assert add(store, [record(key="weevils", text=SECRET)]).added == (gone.id,)
    assert unfound(store) == []


def test_an_answer_finished_after_its_source_was_removed_is_not_kept(store, papers):
    remove(store, [papers[0].id])
    conversations.append(store, None, answer_citing(papers[:1]))
    assert conversations.list_conversations(store) == []


def test_an_unknown_id_removes_nothing(store, papers):
    with pytest.raises(RagError, match="no paper 'typo'"):
        remove(store, [papers[0].id, "typo"])
    assert store.papers() == papers


def test_a_library_can_be_emptied_and_filled_again(store, papers):
    remove(store, [paper.id for paper in papers])
    assert store.vector_search(store.embedder.embed_query("balk"), k=3) == []
    add(store, made_up(10, seed=1))
    assert unfound(store) == []
