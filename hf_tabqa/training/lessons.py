"""Turns examples into what the model is trained on: a context that holds the gold operands, and targets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hf_tabqa.data.example import Example
from hf_tabqa.documents.document import Operand
from hf_tabqa.modeling.configuration import TabQAConfig
from hf_tabqa.modeling.encoded import Encoded
from hf_tabqa.modeling.options import Options
from hf_tabqa.modeling.processor import TabQAProcessor
from hf_tabqa.programs.grammar import START, Token, advance, to_tokens
from hf_tabqa.retrieval.candidates import Retrieved
from hf_tabqa.retrieval.fitting import Ranking
from hf_tabqa.retrieval.retriever import Selection
from hf_tabqa.training.pairs import Pairs, contrast_pairs


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    encoded: Encoded
    choices: np.ndarray  # (steps,)
    allowed: np.ndarray  # (steps, options)
    labels: np.ndarray  # (steps, options)
    pairs: Pairs


def make_lesson(
    example: Example, ranking: Ranking, processor: TabQAProcessor, config: TabQAConfig, **contrast: bool
) -> Lesson | None:
    """None if the gold program is too long for the model, or uses what is not in the context.

    `contrast` are options of `contrast_pairs`.
    """
    if example.program is None or len(tokens := to_tokens(example.program)) > config.max_program_length:
        return None
    query = processor.query(example.question, example.document)
    encoded = processor.encode(query, _with_gold(ranking, processor.selection))
    if (targets := _targets(tokens, encoded, config.symbols, example.exact)) is None:
        return None
    return Lesson(
        encoded,
        *targets,
        contrast_pairs(encoded.mentions, example.program, exact=example.exact, **contrast),
    )


def _with_gold(ranking: Ranking, selection: Selection) -> list[Retrieved]:
    """Needed candidates come first, so that a context that is too long loses the others.

    One that the retriever missed joins with the lowest retrieved score: its own would give it away.
    """
    retrieved = dict(selection.apply(ranking.candidates, ranking.scores))
    gold = [ranking.candidates[max(places, key=ranking.scores.__getitem__)] for places in ranking.needs]
    scores = dict.fromkeys(gold, min(retrieved.values(), default=0.0)) | retrieved
    return [Retrieved(*pair) for pair in scores.items()]


def _targets(
    tokens: list[Token], encoded: Encoded, symbols: Sequence[str], exact: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """Unless the program's places are `exact`, every place of a value is right.

    The decoder is then fed the one that the retriever likes best.
    """
    options, state, allowed = Options(symbols, encoded), START, []
    for token in tokens:
        allowed.append(options.allowed(state))
        state = advance(state, token)
    labels = np.array([options.meaning(token) for token in tokens]) & allowed
    for step, token in enumerate(tokens):
        if exact and isinstance(token, Operand):
            labels[step] &= [option == token for option in options.tokens]
    if not labels.any(axis=1).all():
        return None
    scores = np.maximum([*[0.0] * len(symbols), *(referent.score for referent in encoded.referents)], -1e9)
    return np.where(labels, scores, -np.inf).argmax(axis=1), np.array(allowed), labels
