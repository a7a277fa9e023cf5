"""Routing, writing, checking and summarising."""
