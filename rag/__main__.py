"""`python -m rag`, the same as the `rag` command."""

from rag.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
