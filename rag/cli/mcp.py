"""`rag mcp`."""

from argparse import Namespace

from rag.cli.session import open_workspace
from rag.mcp_server import build_server


def serve(args: Namespace) -> None:
    with open_workspace(args) as workspace:
        build_server(workspace).run("stdio")
