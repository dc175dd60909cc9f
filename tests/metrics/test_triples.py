import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu, rankdata

from hf_tabqa.metrics.triple_rules import classification_scores, mean_rank
from hf_tabqa.metrics.triples import RankingMetric

SCORES = st.lists(st.integers(-3, 3), min_size=1, max_size=12).map(np.array)


@given(SCORES, st.lists(st.integers(0, 11)))
def test_ties_share_their_mean_rank_among_what_is_not_filtered(scores, filtered):
    filtered = [place for place in filtered if place < len(scores)]
    kept = [score for place, score in enumerate(scores) if place == 0 or place not in filtered]
    assert mean_rank(scores, 0, filtered) == rankdata(np.negative(kept))[0]


@given(SCORES, SCORES)
def test_auc_is_the_mann_whitney_statistic(true, false):
    expected = 100 * mannwhitneyu(true, false).statistic / len(true) / len(false)
    assert classification_scores(true, false)["auc"] == pytest.approx(expected)


def test_the_evaluate_module(tmp_path):
    references = [{"answer": 1, "filtered": [0]}, {"answer": 2, "filtered": []}]
    scores = RankingMetric(cache_dir=tmp_path).compute(predictions=[[3, 2, 1]] * 2, references=references)
    assert scores == pytest.approx({"mrr": 2 / 3, "hits@1": 0.5, "hits@5": 1, "hits@10": 1})
