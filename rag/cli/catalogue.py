"""The commands that fill, show and prune a library."""

from argparse import Namespace
from pathlib import Path

from rag import api
from rag.cli import views
from rag.cli.options import filters_from, settings_from
from rag.cli.progress import ProgressDisplay
from rag.cli.session import open_workspace, write_output
from rag.cli.terminal import print_json, say, tell
from rag.errors import RagError, UsageError


def add(args: Namespace) -> None:
    paths, ray = args.paths, args.ray
    if ray not in (None, "local", "auto") and Path(ray).exists():
        # In `add --ray refs.bib`, the word after the flag is no address.
        paths, ray = [Path(ray), *paths], "local"
    if not paths:
        raise UsageError("Name the files or folders to import. See `rag add --help`.")
    # Checked before the library opens, so that a mistyped path creates none.
    if missing := next((path for path in paths if not path.exists()), None):
        raise RagError(f"There is no file or folder '{missing}'. Nothing was imported.")
    with open_workspace(args, writing=True) as workspace, ProgressDisplay() as progress:
        if ray:
            address = None if ray == "local" else ray
            receipt = workspace.add_with_ray(paths, address=address, on_progress=progress)
        else:
            receipt = workspace.add(paths, on_progress=progress)
    if args.json:
        print_json(api.receipt_json(receipt))
    else:
        views.show_receipt(receipt, workspace.name)


def list_papers(args: Namespace) -> None:
    filters = filters_from(args)
    with open_workspace(args) as workspace:
        papers = workspace.papers(filters)
    if args.json:
        print_json([api.paper_json(paper) for paper in papers])
    else:
        views.show_papers(papers)
        limits = api.describe_filters(filters)
        count = api.counted(len(papers), "paper")
        tell(f"{count} in '{workspace.name}'{f' ({limits})' if limits else ''}.")
    write_output(args, papers)


def show(args: Namespace) -> None:
    with open_workspace(args) as workspace:
        paper = workspace.paper(args.id)
    if args.json:
        print_json(api.paper_json(paper))
    else:
        views.show_paper(paper)


def remove(args: Namespace) -> None:
    with open_workspace(args) as workspace:
        papers = workspace.remove(args.ids)
    if args.json:
        print_json([api.paper_json(paper) for paper in papers])
    else:
        say(f"Removed {api.counted(len(papers), 'paper')} from '{workspace.name}':")
        views.show_papers(papers)


def libraries(args: Namespace) -> None:
    found = api.list_libraries(settings_from(args))
    if args.json:
        print_json([{"name": it.name, "path": str(it.path), "papers": it.papers} for it in found])
        return
    width = max((len(library.name) for library in found), default=0)
    for library in found:
        size = "unreadable" if library.papers is None else api.counted(library.papers, "paper")
        say(str(library.path), "dim", lead=f"{library.name:<{width}}  {size:>14}  ")
