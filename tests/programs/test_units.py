import pytest

from hf_tabqa.programs.display import display
from hf_tabqa.programs.executor import execute
from hf_tabqa.programs.parser import parse
from hf_tabqa.programs.units import aligned
from tests.samples import document

DOCUMENT = document(
    "Debt was $1.2 billion, cash $300 million and the fine $600,000. Margins were 14% and 11%.",
    "We had 50 million shares and 40 stores in 2023. Results follow, in millions.",
    [["", "2023", "2022"], ["Revenue", "$1,204", "$1,000.5"], ["Loss", "(38)", "19"]],
)


@pytest.mark.parametrize(
    ("text", "question", "shown"),
    [
        ("1204", "", "$1,204 million"),
        ("-38", "", "−$38 million"),
        ("2023", "", "2023"),
        ("growth(50, 40)", "", "25%"),
        ("divide(300, 1204)", "What share is cash?", "24.92%"),
        ("divide(1204, 300)", "What is the ratio?", "4.01"),
        ("divide(300, 50)", "What is cash per share?", "$6"),
        ("divide(300, 40)", "", "$7.5 million"),
        ("multiply(300, 14%)", "", "$42 million"),
        ("subtract(14%, 11%)", "", "3 percentage points"),
        ("greater(1.2, 300)", "", "yes"),
        ("add(1.2, 300)", "", "$1,500 million"),
        ("add(multiply(1.2, 1000), 300)", "", "$1,500 million"),
        ("divide(300, 1.2)", "What percent?", "25%"),
        ("divide(divide(300, 1.2), 1000)", "What percent?", "25%"),
        ("divide(600000, 300)", "What percent?", "0.2%"),
    ],
)
def test_scales_are_aligned_and_the_result_shows_its_unit(text, question, shown):
    program = aligned(parse(text, DOCUMENT))
    assert display(execute(program), program, question) == shown
