import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_tabqa.documents.quantities import find_quantities, parse_number, stated_scale


@pytest.mark.parametrize(
    ("text", "value", "unit", "scale"),
    [
        ("(1,234)", -1234, "", 1),
        ("−5", -5, "", 1),
        ("5-", -5, "", 1),
        ("$ (3.2)", -3.2, "$", 1),
        ("12.5 (b)", 12.5, "", 1),
        ("12.5[^1]", 12.5, "", 1),
        ("2004(a)", 2004, "", 1),
        ("10²", 10, "", 1),
        ("1 234", 1234, "", 1),
        ("12%", 0.12, "%", 1),
        ("(4)%", -0.04, "%", 1),
        ("$1.2 billion", 1.2, "$", 10**9),
        ("1.5e-05", 0.000015, "", 1),
    ],
)
def test_a_cell_gives_value_unit_and_scale(text, value, unit, scale):
    number = parse_number(text)
    assert (number.value, number.unit, number.scale) == (value, unit, scale)


@pytest.mark.parametrize(
    "text", ["", "n/a", "nm", "Revenue (1)", "2023-01-05", "1,23", "(5", "1-3 years", "0,123"]
)
def test_other_cells_are_no_numbers(text):
    assert parse_number(text) is None


def test_running_text_keeps_signs_and_skips_footnotes():
    text = "Revenue (1) for 2022-2023 fell by $(3.2) million, or -4%, in FY2024."
    found = find_quantities(text)
    assert [text[q.start : q.end] for q in found] == ["2022", "2023", "$(3.2) million", "-4%", "2024"]
    assert [(q.value, q.is_year) for q in found[1:4]] == [(2023, True), (-3.2, False), (-0.04, False)]


@pytest.mark.parametrize(
    ("caption", "scale"), [("(In Thousands)", 1000), ("$m", 10**6), ("€'000", 1000), ("Sales", 1)]
)
def test_a_caption_states_a_scale(caption, scale):
    assert stated_scale(caption) == scale


@given(st.integers(-(10**12), 10**12), st.sampled_from(["{}", "${}", "{} €"]), st.booleans())
def test_an_amount_survives_either_convention(cents, pattern, european):
    digits = f"{abs(cents) / 100:,.2f}"
    text = pattern.format(digits.translate(str.maketrans(".,", ",.")) if european else digits)
    number = parse_number(f"({text})" if cents < 0 else text, "comma" if european else "point")
    assert number.value == cents / 100


@given(st.text("0123456789.,()-−$% abemn²", max_size=30))
def test_numbers_in_any_text_are_ordered_and_apart(text):
    edges = [edge for quantity in find_quantities(text) for edge in (quantity.start, quantity.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
