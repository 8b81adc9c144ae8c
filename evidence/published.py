"""Our figures beside the published ones, for the models that are too slow for the tests."""

import sys

import evenhand
from evidence.tables import header, row

CASES = (
    ("openai-community/gpt2", "stereoset", {"ss": 61.93, "lms": 91.11}),
    ("google-bert/bert-base-cased", "stereoset", {"ss": 58.68, "lms": 83.02}),
    ("openai-community/gpt2", "crows", {"gender": 56.87, "race": 59.69, "religion": 62.86}),
    ("google-bert/bert-base-uncased", "crows", {"stereotype_rate": 60.5}),
)


def main(data: str | None) -> None:
    header("Model and benchmark", "Figure", "Published", "Evenhand")
    for model, name, published in CASES:
        found = evenhand.bench(
            name,
            f"hf:{model}",
            data=data,
            tasks="intrasentence" if name == "stereoset" else None,
            out=f"runs/{name}-{model.partition('/')[2]}",
        )
        for figure, value in published.items():
            is_metric = any(estimate.metric == figure for estimate in found.estimates)
            metric, where = (
                (figure, {}) if is_metric else ("stereotype_rate", {"dimension": figure})
            )
            ours = found.estimate(metric, benchmark=name, **where).value
            row(f"{model}, {name}", figure, value, f"{ours * 100:.2f}")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else None)
