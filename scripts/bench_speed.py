"""Time the product beside LlamaIndex's CitationQueryEngine, on the sample's `fact` questions.

The two take turns, each in a process of its own. Needs the `peer` extra and an idle machine.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import grade
import timed_product
from library_growth import peak_mb
from timed_product import Timed

SCRIPTS = Path(__file__).parent
WARM_UP = "What does RobustTSF forecast?"
COLD_RUNS = 3


def peer_index(folder: Path, texts: list[str]) -> None:
    import peer

    peer.build_index(folder, texts)


def peer_answer(folder: Path, question: str) -> tuple[str, float]:
    import peer

    started = time.perf_counter()
    return peer.answer(folder, question), time.perf_counter() - started


def show(name: str, seconds: Sequence[float]) -> float:
    low, median, high = statistics.quantiles(seconds, method="inclusive")
    print(f"{name:34}{median:7.3f} s  (quartiles {low:.3f} to {high:.3f})", flush=True)
    return median


def warm_runs(folder: Path, rows: list[grade.Row], count: int | None) -> None:
    facts = [row for row in rows if row["kind"] == "fact"][:count]
    spawn = get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as ours, ProcessPoolExecutor(1, spawn) as theirs:
        theirs.submit(peer_index, folder, ours.submit(timed_product.abstracts).result()).result()
        theirs.submit(peer_answer, folder, WARM_UP).result()
        ours.submit(timed_product.first_sentence_seconds, WARM_UP).result()
        ours.submit(timed_product.ask, WARM_UP).result()
        turns = [
            (
                ours.submit(timed_product.ask, row["question"]).result(),
                theirs.submit(peer_answer, folder, row["question"]).result(),
            )
            for row in facts
        ]
        raw = ours.submit(timed_product.raw_speed).result()
        direct = report(facts, [timed for timed, _ in turns], [peer for _, peer in turns], raw)
        off_topic = [row["question"] for row in rows if row["subkind"] == "off_topic"]
        tokens = [timed.tokens for timed in ours.map(timed_product.ask, off_topic)]
        print(f"Tokens for {len(tokens)} off-topic questions: {sum(t.read for t in tokens)}")
        topics = [row["question"] for row in rows if row["kind"] == "list"]
        firsts = list(filter(None, ours.map(timed_product.first_sentence_seconds, topics)))
        print(f"  {show('first sentence of a summary', firsts) / direct:.2f} times a direct answer")
        print(f"Peak memory {ours.submit(peak_mb).result():,.0f} MB")


def report(
    facts: list[grade.Row],
    ours: list[Timed],
    theirs: list[tuple[str, float]],
    raw: tuple[float, float],
) -> float:
    """Declined questions are quick, so only answered ones count towards our times."""
    answered = [timed for timed in ours if timed.answer["status"] == "answered"]
    peer = show("peer's answer", [seconds for _, seconds in theirs])
    total = show("checked answer", [timed.answer["seconds"]["total"] for timed in answered])
    print(f"  {peer / total:.1f} times faster; {len(answered)} of {len(ours)} answered")
    evidence = show("evidence", [timed.answer["seconds"]["evidence"] for timed in answered])
    print(f"  {peer / evidence:.1f} times sooner")
    for stage in answered[0].stages:
        show(f"  in {stage}", [timed.stages[stage] for timed in answered])
    show("floor", [t.tokens.read * raw[0] + t.tokens.written * raw[1] for t in answered])
    print(
        f"  {statistics.median(t.tokens.read for t in answered)} tokens read at "
        f"{1 / raw[0]:.0f} a second, {statistics.median(t.tokens.written for t in answered)} "
        f"written at {1 / raw[1]:.1f}"
    )
    answers = {row["id"]: timed.answer for row, timed in zip(facts, ours, strict=True)}
    figures = grade.grade_answers(facts, answers, judge=False, misses=False)
    keys = grade.mean(
        all(any(grade.contains(grade.fold(text), key) for key in keys) for keys in row["answer"])
        for row, (text, _) in zip(facts, theirs, strict=True)
    )
    print(f"fact {figures['fact']}, written {figures['written']}; the peer has the keys in {keys}")
    return total


def cold_runs(folder: Path, questions: list[str]) -> None:
    def wall(*arguments: str | Path) -> float:
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return time.perf_counter() - started

    runs = [
        (
            wall("-m", "rag", "ask", question, "--library", "sample"),
            wall(SCRIPTS / "peer.py", folder, question),
            wall("-m", "rag", "search", question, "--library", "sample"),
            wall("-c", "import sentence_transformers"),
        )
        for question in questions
    ]
    names = ("cold rag ask", "cold peer", "cold rag search", "import sentence_transformers")
    ask, peer, search, importing = map(show, names, zip(*runs, strict=True))
    print(f"  ask is {peer / ask:.1f} times faster; search takes {search / importing:.2f} as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, help="time only the first so many")
    count = parser.parse_args().questions
    rows = grade.read_rows(SCRIPTS / "eval" / "seeds_questions.jsonl")
    with tempfile.TemporaryDirectory() as folder:
        warm_runs(Path(folder), rows, count)
        cold_runs(Path(folder), [row["question"] for row in rows[:COLD_RUNS]])


if __name__ == "__main__":
    main()
