"""Answers, tables and papers in other programs' formats."""
