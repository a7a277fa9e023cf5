"""The commands that put a question to the library."""

import sys
import time
from argparse import Namespace
from collections.abc import Generator, Iterable
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from rag import api
from rag.api import Json, Workspace
from rag.cli import views
from rag.cli.batch import history_of, run_batch, text_of
from rag.cli.options import filters_from
from rag.cli.session import open_workspace, write_output
from rag.cli.terminal import print_json, tell
from rag.errors import RagError, UsageError
from rag.records import Event, Filters, Hit, Table


def search(args: Namespace) -> None:
    query = _request(args, args.query, "query")
    with open_workspace(args) as workspace:
        filters = workspace.resolve(filters_from(args))
        warm = cache(partial(workspace.warm, api.SEARCH_ROLES))

        def find(query: str) -> tuple[list[Hit], Json]:
            warm()
            started = time.perf_counter()
            hits = workspace.search(query, k=args.k, filters=filters)
            return hits, api.search_json(query, hits, time.perf_counter() - started)

        if args.batch:
            run_batch(query, lambda line: find(text_of(line, "query"))[1])
            return
        hits, shape = find(query)
        _tell_scope(args, workspace, filters)
    if args.json:
        print_json(shape)
    else:
        views.show_hits(hits)
    write_output(args, [hit.paper for hit in hits])


def ask(args: Namespace) -> None:
    question = _request(args, args.question, "question")
    with open_workspace(args) as workspace:
        filters = workspace.resolve(filters_from(args))
        warm = cache(workspace.warm)

        def answer_line(line: Json) -> Json:
            question, history = text_of(line, "question"), history_of(line)
            warm()
            events = workspace.ask(question, history=history, filters=filters)
            return api.answer_json(api.final_answer(events))

        if args.batch:
            run_batch(question, answer_line)
            return
        warm()
        _tell_scope(args, workspace, filters)
        _deliver(args, workspace.ask(question, filters=filters), filters)


def summarize(args: Namespace) -> None:
    topic = " ".join(args.topic).strip()
    if not topic and not args.paper:
        raise UsageError("Give a topic, or pick papers with --paper ID.")
    with open_workspace(args) as workspace:
        filters = workspace.resolve(filters_from(args))
        workspace.warm()
        _tell_scope(args, workspace, filters)
        _deliver(args, workspace.summarize(topic, filters=filters, limit=args.k), filters)


def compare(args: Namespace) -> None:
    columns = tuple(args.column or api.DEFAULT_COLUMNS)
    if not all(column.strip() for column in columns):
        raise UsageError("A --column is empty. Give it a question to put to each paper.")
    with open_workspace(args) as workspace:
        rows = []
        for row in workspace.compare(args.ids, columns):
            rows.append(row)
            if not args.json:
                views.show_row(columns, row)
    table = Table(columns, tuple(rows))
    if args.json:
        print_json(api.table_json(table))
    write_output(args, table)


def check(args: Namespace) -> None:
    if args.file and (args.text or args.batch):
        raise UsageError("Give only one of TEXT, --file and --batch.")
    draft = _request(args, [_read(args.file)] if args.file else args.text, "draft")
    with open_workspace(args) as workspace:
        if args.batch:
            run_batch(
                draft, lambda line: api.check_json(workspace.check_claim(text_of(line, "claim")))
            )
        elif args.json:
            print_json([api.check_json(each) for each in workspace.check_draft(draft)])
        else:
            _tell_scope(args, workspace, Filters())
            views.show_checks(workspace.check_draft(draft))


def _request(args: Namespace, words: Iterable[str], noun: str) -> str:
    """The words typed after the command, or the text of the batch."""
    text = " ".join(words).strip()
    if not args.batch:
        if not text:
            raise UsageError(f"The {noun} is empty. Give one after the command, in quotes.")
        return text
    if text or getattr(args, "output", None):
        raise UsageError(f"--batch cannot be combined with {f'a {noun}' if text else '--output'}.")
    return _read(args.batch)


def _read(name: str) -> str:
    try:
        return api.decode(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes())
    except RagError as error:
        raise RagError(f"Cannot read '{name}': {error}.") from error


def _tell_scope(args: Namespace, workspace: Workspace, filters: Filters) -> None:
    if not args.json:
        limits = api.describe_filters(filters)
        papers = api.counted(workspace.count(filters), "paper")
        tell(f"Searching {papers} in '{workspace.name}'{f' ({limits})' if limits else ''}.")


def _deliver(args: Namespace, events: Generator[Event, None, None], filters: Filters) -> None:
    with closing(events):
        answer = api.final_answer(events if args.json else views.show_events(events, filters))
    if args.json:
        print_json(api.answer_json(answer))
    write_output(args, answer)
