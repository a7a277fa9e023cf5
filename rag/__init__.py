"""Cited, checked answers from your own library of paper abstracts."""
