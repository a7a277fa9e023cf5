"""One module per file format: bytes to records and problems."""
