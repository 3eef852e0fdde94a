"""Write word-model.csv: a language model's verdict on each word of word-ratings.csv.

    uv run --with torch --with transformers python book/data/rate_words.py

It downloads the model. The book only reads the result, and does not need it.
"""

from pathlib import Path

import pandas as pd

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
FOLDER = Path(__file__).parent


def main() -> None:
    from transformers import pipeline

    words = pd.read_csv(FOLDER / "word-ratings.csv")["word"]
    classify = pipeline("text-classification", model=MODEL, top_k=None)
    chances = [
        {verdict["label"]: verdict["score"] for verdict in verdicts}["POSITIVE"]
        for verdicts in classify(words.tolist())
    ]
    labelled = pd.DataFrame({"word": words, "model-labelled chance positive": chances})
    labelled.round(5).to_csv(FOLDER / "word-model.csv", index=False)


if __name__ == "__main__":
    main()
