"""The language model's instructions, with worked examples about invented papers."""

from rag.inference.prompt import Task


def answer_request(source: str, question: str) -> str:
    return f"{source}\nQ: {question}"


ANSWER = Task(
    "Answer the question in one short, complete sentence, using only the text above it. "
    "Keep its numbers, names and qualifiers exactly.",
    (
        (
            answer_request(
                "On three weather benchmarks, Nimbus lowers forecast error by up to 14% for wind "
                "and 6% for rain, while running on one GPU.",
                "How much does Nimbus lower the error?",
            ),
            "Nimbus lowers forecast error by up to 14% for wind and 6% for rain.",
        ),
        (
            answer_request(
                "The authors trace this failure to stale gradients, which pile up when slow "
                "workers report late.",
                "Why does learning on many machines break down?",
            ),
            "The failure comes from stale gradients, which pile up when slow workers report late.",
        ),
        (
            answer_request(
                "The authors introduce Sparse Token Routing (STR), a layer that skips easy words.",
                "str full name",
            ),
            "STR stands for Sparse Token Routing.",
        ),
        (
            answer_request(
                "Experiments on PlantSet, LeafNet and a private crop archive show that Fern is "
                "robust to blur.",
                "What was Fern tested on?",
            ),
            "Fern was tested on PlantSet, LeafNet and a private crop archive.",
        ),
        (
            answer_request(
                "Among 412 adults, those who walked daily slept 25 minutes longer (p < 0.01), "
                "although mood did not change.",
                "What does exercise do for rest?",
            ),
            "Adults who walked daily slept 25 minutes longer.",
        ),
    ),
)

RESTATE = Task(
    "Restate the text in one short sentence. Add nothing, and keep its numbers, names and "
    "qualifiers exactly.",
    (
        (
            "The authors propose Nimbus, a novel and simple graph network that forecasts local "
            "weather from sparse stations, opening the door to many applications.",
            "Nimbus is a graph network that forecasts local weather from sparse stations.",
        ),
        (
            "The authors close this gap by designing a routing layer for speech models, Moth.",
            "Moth is a routing layer for speech models.",
        ),
        (
            "The authors take a first step by carefully studying how label noise affects the "
            "calibration of small classifiers, through extensive experiments.",
            "The paper studies how label noise affects the calibration of small classifiers.",
        ),
        (
            "Extensive experiments demonstrate that Fern significantly outperforms strong "
            "baselines, cutting error by up to 12% on LeafNet.",
            "Fern outperforms strong baselines, cutting error by up to 12% on LeafNet.",
        ),
        (
            "Their analysis reveals that longer warm-up does not help once the batch is large, "
            "contrary to common belief.",
            "The authors find that longer warm-up does not help once the batch is large.",
        ),
    ),
)
