"""What commands do before and after their own work: open the library, write the export."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from rag.api import Exportable, Workspace, check_destination, write_export
from rag.cli.options import settings_from
from rag.cli.progress import ProgressDisplay
from rag.cli.terminal import tell


@contextmanager
def open_workspace(args: Namespace, *, writing: bool = False) -> Iterator[Workspace]:
    if getattr(args, "output", None):
        # A wrong name is better found before the work than after it.
        check_destination(args.output)
    with (
        ProgressDisplay() as progress,
        Workspace.open(settings_from(args), writing=writing, on_progress=progress) as workspace,
    ):
        if workspace.notice:
            tell(workspace.notice)
        yield workspace


def write_output(args: Namespace, item: Exportable) -> None:
    if args.output:
        tell(f"Wrote {' and '.join(map(str, write_export(item, args.output)))}.")
