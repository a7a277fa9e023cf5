"""Every command and flag. `run` names the function in this package that carries a command out."""

from argparse import ArgumentParser, _SubParsersAction
from pathlib import Path
from typing import NoReturn, TypeAlias

from rag import __version__
from rag.cli import options
from rag.errors import UsageError

_Commands: TypeAlias = "_SubParsersAction[_Parser]"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[:1].upper()}{message[1:]}. See `{self.prog} --help`.")


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="rag",
        description="Cited answers from your own library of paper abstracts, each sentence "
        "checked against its source. Without a command, the app opens.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"abstract-rag {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    _add_questions(commands)
    _add_catalogue(commands)
    _add_upkeep(commands)
    _add_servers(commands)
    return parser


def _command(commands: _Commands, name: str, run: str, summary: str) -> ArgumentParser:
    # An abbreviation that works today would break when a later flag shares its start.
    parser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(run=run)
    options.add_settings(parser)
    return parser


def _add_questions(commands: _Commands) -> None:
    ask = _command(commands, "ask", "questions:ask", "Answer a question, with citations.")
    ask.add_argument("question", nargs="*", metavar="QUESTION")
    options.add_batch(ask, "id, question and optionally history")

    search = _command(
        commands, "search", "questions:search", "Rank papers, each with its best sentence."
    )
    search.add_argument("query", nargs="*", metavar="QUERY")
    options.add_batch(search, "id and query")

    summarize = _command(
        commands, "summarize", "questions:summarize", "Summarise a topic or chosen papers."
    )
    summarize.add_argument("topic", nargs="*", metavar="TOPIC", help="optional with --paper")

    for parser in (search, summarize):
        parser.add_argument(
            "-k", type=options.positive, default=10, metavar="N", help="papers at most (default 10)"
        )
    for parser in (ask, search, summarize):
        options.add_filters(parser)

    compare = _command(
        commands, "compare", "questions:compare", "Make a table of papers by questions."
    )
    compare.add_argument("ids", nargs="+", metavar="ID", help="a paper's id or citation key")
    compare.add_argument(
        "--column",
        action="append",
        metavar="QUESTION",
        help="a question to put to each paper; repeatable (default: problem, method and result)",
    )

    check = _command(
        commands, "check", "questions:check", "Check each sentence of a draft against the library."
    )
    check.add_argument("text", nargs="*", metavar="TEXT")
    check.add_argument("--file", metavar="PATH", help="read the draft here (- is standard input)")
    options.add_batch(check, "id and claim")

    for parser in (ask, search, summarize, compare):
        options.add_output(parser)
    for parser in (ask, search, summarize, compare, check):
        options.add_json(parser)


def _add_catalogue(commands: _Commands) -> None:
    add = _command(commands, "add", "catalogue:add", "Import files and folders.")
    add.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    add.add_argument(
        "--ray",
        nargs="?",
        const="local",
        metavar="ADDRESS",
        help="spread the work over a Ray cluster (default: start a local one)",
    )

    papers = _command(commands, "list", "catalogue:list_papers", "List the papers.")
    options.add_filters(papers)
    options.add_output(papers)

    show = _command(commands, "show", "catalogue:show", "Show a paper and its abstract.")
    show.add_argument("id", metavar="ID", help="a paper's id or citation key")

    remove = _command(
        commands, "remove", "catalogue:remove", "Remove papers, from conversations too."
    )
    remove.add_argument("ids", nargs="+", metavar="ID", help="a paper's id or citation key")

    libraries = _command(
        commands, "libraries", "catalogue:libraries", "List the named libraries and their sizes."
    )
    for parser in (add, papers, show, remove, libraries):
        options.add_json(parser)


def _add_upkeep(commands: _Commands) -> None:
    summary = "Fetch or list the models."
    models = commands.add_parser("models", help=summary, description=summary, allow_abbrev=False)
    actions = models.add_subparsers(title="commands", metavar="COMMAND", required=True)
    pull = _command(
        actions, "pull", "upkeep:pull_models", "Fetch every model needed, ahead of going offline."
    )
    states = _command(actions, "list", "upkeep:list_models", "Show each model's state.")

    doctor = _command(
        commands, "doctor", "upkeep:doctor", "Check the library and models; say what runs where."
    )
    doctor.add_argument("--repair", action="store_true", help="rebuild the derived indexes")
    for parser in (pull, states, doctor):
        options.add_json(parser)


def _add_servers(commands: _Commands) -> None:
    ui = _command(commands, "ui", "app:serve", "Open the app, on 127.0.0.1.")
    ui.add_argument(
        "--port", type=options.port, metavar="N", help="default: the first free one from 8501"
    )
    ui.add_argument("--no-browser", action="store_true", help="only print the address")
    _command(
        commands, "mcp", "mcp:serve", "Offer search, ask and check as MCP tools, on standard I/O."
    )
