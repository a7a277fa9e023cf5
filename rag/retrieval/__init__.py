"""Keyword and vector search, fusion and evidence selection."""
