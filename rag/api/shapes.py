"""Results as JSON. Users' scripts rely on every key: add to them, never rename or remove."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rag.records import (
    Answer,
    Check,
    Claim,
    Coverage,
    Hit,
    ModelState,
    Paper,
    Receipt,
    Source,
    Table,
)

Json = dict[str, Any]


def paper_json(paper: Paper) -> Json:
    return {
        "id": paper.id,
        "key": paper.key,
        "title": paper.title,
        "label": paper.label,
        "authors": list(paper.authors),
        "year": paper.year,
        "venue": paper.venue,
        "doi": paper.doi,
        "url": paper.url,
        "tags": list(paper.tags),
        "text": paper.text,
    }


def receipt_json(receipt: Receipt) -> Json:
    return {
        "read": receipt.read,
        "added": len(receipt.added),
        "updated": len(receipt.updated),
        "duplicates": len(receipt.duplicates),
        "skipped": len(receipt.problems),
        "no_abstract": len(receipt.no_abstract),
        "problems": [asdict(problem) for problem in receipt.problems],
    }


def search_json(query: str, hits: Sequence[Hit], seconds: float) -> Json:
    return {"query": query, "hits": [_hit(hit) for hit in hits], "seconds": seconds}


def answer_json(answer: Answer) -> Json:
    return {
        "question": answer.question,
        "status": answer.status,
        "verdict": answer.verdict,
        "claims": [_claim(claim) for claim in answer.claims],
        "sources": [_source(source) for source in answer.sources],
        "seconds": asdict(answer.seconds),
        "message": answer.message,
        "interpreted": answer.interpreted,
        "filters": asdict(answer.filters),
        "coverage": _coverage(answer.coverage) if answer.coverage else None,
    }


def check_json(check: Check) -> Json:
    return {
        "claim": check.claim,
        "verdict": check.verdict,
        "citations": [asdict(citation) for citation in check.citations],
        "sources": [_source(source) for source in check.sources],
        "reason": check.reason,
        "unknown_keys": list(check.unknown_keys),
    }


def table_json(table: Table) -> Json:
    return {
        "columns": list(table.columns),
        "rows": [
            {
                "source": _source(row.source),
                "cells": [_claim(cell) if cell else None for cell in row.cells],
            }
            for row in table.rows
        ],
    }


def model_json(model: ModelState) -> Json:
    return {
        "name": model.name,
        "role": model.role,
        "repo": model.repo,
        "path": str(model.path),
        "active": model.active,
        "state": model.state,
        "licence": model.licence,
        "download_mb": model.download_mb,
        "note": model.note,
    }


def _hit(hit: Hit) -> Json:
    sentence = hit.sentence._asdict() if hit.sentence else None
    return {**paper_json(hit.paper), "score": float(hit.score), "sentence": sentence}


def _source(source: Source) -> Json:
    return {"n": source.n, **paper_json(source.paper)}


def _claim(claim: Claim) -> Json:
    return {
        "text": claim.text,
        "origin": claim.origin,
        "citations": [asdict(citation) for citation in claim.citations],
        "theme": claim.theme,
    }


def _coverage(coverage: Coverage) -> Json:
    return {
        "shown": coverage.shown,
        "total": coverage.total,
        "exact": coverage.exact,
        "rest": [paper.id for paper in coverage.rest],
    }
