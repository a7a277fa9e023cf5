"""Linear scores whose weights `scripts/fit.py` writes to `fitted.json`."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

WEIGHTS_FILE = Path(__file__).with_suffix(".json")

Signals = Mapping[str, float]


def score(decision: str, signals: Signals) -> float:
    """The log-odds for a decision: above zero means yes."""
    weights = load_weights()[decision]
    return weights["bias"] + sum(weights[name] * value for name, value in signals.items())


@cache
def load_weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights
