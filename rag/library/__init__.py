"""Storage: SQLite as the truth, Chroma as the vector index."""
