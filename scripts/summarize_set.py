"""Summarise each `list` question of a set. Prints the summaries, and figures on standard error."""

import argparse
import json
import sys
from pathlib import Path

import grade

from rag import api
from rag.settings import load_settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--library", default="sample")
    args = parser.parse_args()
    rows = [row for row in grade.read_rows(args.questions) if row["kind"] == "list"]
    with api.Workspace.open(load_settings(library=args.library)) as workspace:
        answers = {
            row["id"]: api.answer_json(api.final_answer(workspace.summarize(row["question"])))
            for row in rows
        }
    for key, answer in answers.items():
        print(json.dumps({"id": key, **answer}))
    graded = grade.grade_answers(rows, answers, judge=True, misses=False)
    figures = {name: graded[name] for name in ("list", "anchored", "judged_support")}
    figures["sentences_written"] = grade.mean(
        grade.is_written(claim, answer) for answer in answers.values() for claim in answer["claims"]
    )
    print(json.dumps(figures), file=sys.stderr)


if __name__ == "__main__":
    main()
