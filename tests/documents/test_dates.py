from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_tabqa.documents.dates import find_phrases, read_dates

FORMS = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d %b %Y",
    "%B %d, %Y",
    "%a %d %B %Y",
    "%Y/%m/%d 14:05",
]


@given(st.lists(st.dates(date(1990, 1, 1), date(2029, 12, 31)), max_size=5), st.sampled_from(FORMS))
def test_every_spelling_of_a_column_gives_the_same_days(days, form):
    days = [*days, date(2024, 3, 20)]
    found = read_dates({day.strftime(form) for day in days})
    assert [found[day.strftime(form)].first for day in days] == [int(day.strftime("%Y%m%d")) for day in days]


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("Mar-24", 20240301, 20240331),
        ("2024-02", 20240201, 20240229),
        ("2024 Q2", 20240401, 20240630),
        ("FY24", 20240101, 20241231),
        ("Sept", 901, 930),
        ("02-Mar-24", 20240302, 20240302),
        ("45353", 20240302, 20240302),
    ],
)
def test_a_cell_names_its_period(text, first, last):
    assert read_dates([text], "Date")[text][:2] == (first, last)


def test_seasons_and_amounts_are_no_dates_and_an_unproven_order_is_marked():
    assert read_dates(["2002-03", "2003-04"]) == read_dates(["45353"], "Amount") == {}
    assert all(
        period.unsure and period.year == 2024 for period in read_dates(["01/02/2024", "03/04/2024"]).values()
    )


@pytest.mark.parametrize(
    ("question", "words", "ends"),
    [
        ("Sales in the second quarter of 2024?", "second quarter of 2024", [(20240401, 20240630)]),
        ("Sales before March?", "before March", [(101, 300)]),
        ("Between 2020 and 2022, what sold?", "Between 2020 and 2022", [(20200101, 20221231)]),
        ("In May and July 2024?", "May and July 2024", [(20240501, 20240531), (20240701, 20240731)]),
        ("What may we sell in June for $2000?", "June", [(601, 630)]),
    ],
)
def test_a_question_names_its_time(question, words, ends):
    phrase = find_phrases(question)[-1]
    assert (question[phrase.start : phrase.end], [period[:2] for period in phrase.periods]) == (words, ends)
