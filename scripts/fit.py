"""Fit every threshold of answering and checking, and write rag/retrieval/fitted.json.

It uses only the model-labelled fit_* sets in scripts/eval and PubMedQA's first 295 questions,
none of which a reported figure uses.
"""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from fit_sets import Asked, holds, load_sets, source_of
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from rag.answering import forms
from rag.answering.draft import readings
from rag.answering.gates import gate_for
from rag.answering.survey import look_up_topic, topic_signals
from rag.answering.targets import best_matches, find_targets, look_up
from rag.answering.verdict import take_stance
from rag.inference.models import Models
from rag.records import NO_FILTERS
from rag.retrieval import fitted
from rag.retrieval.evidence import find_evidence
from rag.settings import load_settings
from rag.text.voice import text_of

Example = tuple[fitted.Signals, bool]

# How much worse a wrong "yes" is than a wrong "no", for each decision.
COSTS = {
    "paper": 1.0,
    "sentence": 1.0,
    "stated": 1.0,
    "addressed": 0.6,
    "found": 0.6,
    "topic_found": 0.8,
    "on_topic": 0.25,
    "yes": 1.0,
    "supported": 3.0,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("iclr2023", type=Path, help="JSON Lines of ICLR 2023's papers")
    parser.add_argument("pubmedqa", type=Path, help="folder of papers.jsonl and questions.jsonl")
    parser.add_argument("--work", type=Path, required=True, help="folder for the libraries")
    parser.add_argument("--only", nargs="+", choices=COSTS, default=list(COSTS))
    args = parser.parse_args()
    models = Models(load_settings())
    sets = load_sets(models, args.iclr2023, args.pubmedqa, args.work)
    # Later decisions are fitted on what the earlier ones select.
    examples = {
        "paper": paper_examples(models, sets.questions + sets.shrunk),
        "sentence": sentence_examples(models, sets.questions),
        "stated": gate_examples(models, sets.questions, "stated"),
        "addressed": gate_examples(models, sets.questions, "addressed"),
        "found": gate_examples(models, sets.questions + sets.shrunk + sets.clinical[:30], "found"),
        "topic_found": topic_examples(models, sets.questions + sets.shrunk),
        "on_topic": topic_examples(models, sets.questions + sets.shrunk),
        "yes": stance_examples(models, sets.questions + sets.clinical),
        "supported": support_examples(models, sets.claims),
    }
    weights = fitted.load_weights()
    for decision in args.only:
        weights[decision] = fit(decision, list(examples[decision]))
        fitted.WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


def fit(decision: str, examples: Sequence[Example]) -> dict[str, float]:
    names = list(examples[0][0])
    x = np.array([[signals[name] for name in names] for signals, _ in examples])
    y = np.array([label for _, label in examples])
    scaler = StandardScaler()
    model = LogisticRegression(C=0.5, class_weight={False: COSTS[decision], True: 1.0})
    pipeline = make_pipeline(scaler, model)
    unseen = cross_val_predict(pipeline, x, y, cv=5, method="decision_function")
    print(
        f"{decision}: {y.sum()} of {len(y)} true; held-out AUC {roc_auc_score(y, unseen):.3f},"
        f" true passed {(unseen[y] > 0).mean():.3f}, false passed {(unseen[~y] > 0).mean():.3f}",
        file=sys.stderr,
    )
    pipeline.fit(x, y)
    slopes = model.coef_[0] / scaler.scale_
    values = [model.intercept_[0] - slopes @ scaler.mean_, *slopes]
    return {name: round(float(v), 4) for name, v in zip(["bias", *names], values, strict=True)}


def paper_examples(models: Models, questions: list[Asked]) -> Iterator[Example]:
    for store, row in questions:
        if row["kind"] in ("fact", "yesno"):
            lookup = look_up(store, models, row["question"], NO_FILTERS)
            matches = [] if lookup.mentions else best_matches(store, models, lookup)
            labels = [holds(row["sources"], found.paper.text) for found in matches]
            if any(labels) and len(matches) > 1:
                # Each right paper against each wrong one: only the order matters here.
                right = matches[labels.index(True)].signals
                for found, label in zip(matches, labels, strict=True):
                    if not label:
                        yield from contrast(right, found.signals)


def sentence_examples(models: Models, questions: list[Asked]) -> Iterator[Example]:
    for store, row in questions:
        if row["kind"] == "fact":
            paper = source_of(store, row)
            findings = find_evidence(models, row["question"], paper)
            right = [f for f in findings if holds(row["answer"][0], text_of(paper, f.span))]
            for other in findings:
                if 0 < len(right) < 3 and other not in right:
                    yield from contrast(right[0].signals, other.signals)


def contrast(better: fitted.Signals, worse: fitted.Signals) -> Iterator[Example]:
    yield {name: better[name] - worse[name] for name in better}, True
    yield {name: worse[name] - better[name] for name in better}, False


def gate_examples(models: Models, questions: list[Asked], decision: str) -> Iterator[Example]:
    for store, row in questions:
        if row["kind"] not in ("list", "followup") and not forms.wants_list(row["question"]):
            lookup = look_up(store, models, row["question"], NO_FILTERS)
            for target in find_targets(store, models, lookup, NO_FILTERS):
                findings = find_evidence(models, target.question, target.paper)
                stance = (
                    take_stance(models.checker, target.question, target.paper, findings)
                    if target.matched is None
                    else None
                )
                gate = gate_for(store, models, target, findings, stance)
                right = holds(row["sources"], target.paper.text)
                # A wrong match is as much to be declined as a question without an answer.
                if gate.decision == decision and (
                    right or row["kind"] == "unanswerable" or target.matched is not None
                ):
                    yield gate.signals, right


def topic_examples(models: Models, questions: list[Asked]) -> Iterator[Example]:
    for store, row in questions:
        absent = row.get("subkind") == "not_covered" and forms.wants_list(row["question"])
        if row["kind"] == "list" or absent:
            lookup = look_up_topic(store, models, forms.topic_of(row["question"]), NO_FILTERS)
            for found in topic_signals(store, models, lookup):
                if not holds(row["also_ok"], found.paper.text):
                    yield found.signals, holds(row["sources"], found.paper.text)


def stance_examples(models: Models, questions: list[Asked]) -> Iterator[Example]:
    for store, row in questions:
        if row["kind"] == "yesno":
            paper = source_of(store, row)
            findings = find_evidence(models, row["question"], paper)
            if stance := take_stance(models.checker, row["question"], paper, findings):
                yield stance.signals, row["verdict"] == "yes"


def support_examples(models: Models, claims: list[Asked]) -> Iterator[Example]:
    for store, row in claims:
        if row["subkind"] != "other_paper":
            results = [one for one, _ in readings(models, row["claim"], source_of(store, row))]
            if unfaulted := [one for one in results if not one.faulted]:
                best = max(unfaulted, key=lambda one: one.signals["entails"])
                yield best.signals, row["label"] == "supported"


if __name__ == "__main__":
    main()
