"""Cleaning, sentences and passages."""
