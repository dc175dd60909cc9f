import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_tabqa.documents.document import operands
from tests.samples import cells, document, values


def test_stacked_headers_and_sections_give_paths():
    grid = [
        ["", "U.S.", "", "Abroad"],
        ["", "2023", "2022", "2023"],
        ["Assets"],
        ["Other", "1", "2", "3"],
        ["Debts"],
        ["Other", "4", "5", "6"],
    ]
    found = values(document(grid))
    assert found["Assets / Other", "U.S. / 2022"] == 2
    assert found["Debts / Other", "Abroad / 2023"] == 6


def test_a_dash_in_a_statement_is_zero_and_other_gaps_are_nothing():
    assert values(document([["", "2023", "2022", "2021", "2020"], ["Fees", "—", "n/a", "", "7"]])) == {
        ("Fees", "2023"): 0,
        ("Fees", "2020"): 7,
    }


def test_the_caption_scales_amounts_but_not_figures_per_share():
    parsed = document(
        "Results, in thousands of dollars.", [["", "2023"], ["Income", "50"], ["Earnings per share", "2"]]
    )
    assert [(number.scale, number.unit) for number in operands(cells(parsed))] == [(1000, "$"), (1, "")]


def test_an_amount_that_looks_like_a_year_is_an_amount():
    parsed = document([["Loan", "Amount", "Maturity"], ["A", "2010", "2031"], ["B", "75", "2029"]])
    assert [cell.quantities[0].is_year for cell in cells(parsed)] == [False, True, False, True]


def test_titles_and_notes_become_passages_and_rows_keep_their_numbers():
    parsed = document([["Sales report"], [], ["Item", "2023"], ["Tea", "5"], ["Figures are unaudited."]])
    assert [passage.text for passage in parsed.passages] == ["Sales report", "Figures are unaudited."]
    assert [(cell.place.row, cell.place.column) for cell in cells(parsed)] == [(4, 2)]


def test_a_sentence_tells_the_scale_only_of_a_row_that_it_names():
    grid = [["", "2023"], ["Warranty costs", "8,394"]]
    texts = ("Warranty costs were $8.4 million.", "Rent was $8.4 million.")
    assert [operands(cells(document(grid, text)))[0].scale for text in texts] == [1000, 1]


def test_a_record_without_an_amount_starts_no_new_table():
    rows = [
        ["Name", "Team", "Pay"],
        ["Ann", "Sales", "5"],
        [],
        ["Bob", "Sales", "pending"],
        ["Cy", "IT", "7"],
    ]
    assert [len(table.rows) for table in document(rows).tables] == [3]


def test_a_class_is_no_amount_in_billions():
    table = document(
        [["Name", "Class", "Debt"], ["Ann", "9A", "2B"], ["Bob", "9B", "3B"], ["Cy", "9B", "4B"]]
    ).tables[0]
    assert [[cell.is_number for cell in line.cells] for line in table.all_columns[1:]] == [
        [False] * 3,
        [True] * 3,
    ]


_TEXTS = st.sampled_from(["", "", "Total", "Tea", "2023", "17", "(4)", "5%", "(in millions)"])


@given(st.lists(st.lists(_TEXTS, max_size=4), max_size=6))
def test_every_piece_of_any_grid_points_at_its_own_text(grid):
    for fragment in document(grid).fragments():
        if fragment.place.column is not None:
            assert grid[fragment.place.row - 1][fragment.place.column - 1] == fragment.text


def test_names_label_the_rows_even_after_a_column_of_numbers():
    found = values(document([["Rank", "Store", "Sales"], ["1", "Alder", "90"], ["2", "Birch", "70"]]))
    assert found["Birch", "Sales"] == 70


def test_a_spreadsheet_error_does_not_turn_its_column_into_labels():
    found = values(
        document(
            [["", "2023", "2022"], ["Tea", "#DIV/0!", "9"], ["Cocoa", "about 4", "7"], ["Milk", "3", "1"]]
        )
    )
    assert (found["Tea", "2022"], found["Milk", "2023"]) == (9, 3)


def test_a_row_of_units_holds_for_the_columns_to_its_right():
    grid = [["", "Men", "Women", "Men", "Women"], ["", "percent", "", "number", ""], ["North", *"1234"]]
    labels = [column.label for column in document(grid).tables[0].columns]
    assert labels == ["Men / percent", "Women / percent", "Men / number", "Women / number"]


@pytest.mark.parametrize("units", [["", "percent", ""], ["number", "percent", ""]])
def test_the_unit_of_one_column_is_not_its_neighbours(units):
    grid = [["", "Stays", "Share", "Days"], ["", *units], ["North", "4", "25", "5"]]
    assert [column.label for column in document(grid).tables[0].columns][1:] == ["Share / percent", "Days"]


def test_a_row_of_units_beside_the_labels_heading_is_a_header():
    grid = [["", "Agree", "Disagree"], ["Aspect", "%", "%"], ["Pay", "60", "40"], ["Hours", "70", "30"]]
    assert values(document(grid))["Pay", "Agree / %"] == 60


@pytest.mark.parametrize("corner", [("£000", ""), ("", "£000")])
def test_a_scale_in_the_corner_is_no_amount(corner):
    head = [[corner[0], "Month", "", "YTD", ""], [corner[1], "Actual", "Budget", "Actual", "Budget"]]
    parsed = document([*head, ["Sales", "5", "6", "70", "80"], ["Costs", "1", "2", "30", "40"]])
    assert values(parsed)["Sales", "YTD / Budget"] == 80
    assert {cell.scale for cell in cells(parsed)} == {1000}


def test_a_total_that_opens_a_section_does_not_end_it():
    grid = [
        ["", "2023"],
        ["Men"],
        ["Total cholesterol", "190"],
        ["Glucose", "95"],
        ["Women"],
        ["Glucose", "90"],
    ]
    assert values(document(grid))["Men / Glucose", "2023"] == 95


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        ([["All regions", "12"], ["North", "5"], ["South", "7"]], ["All regions"]),
        ([["All Saints", "11"], ["North", "5"], ["South", "7"]], []),
        (
            [["Men"], ["All ages", "9"], ["Young", "4"], ["Old", "5"], ["Women"], ["Old", "8"]],
            ["Men / All ages"],
        ),
        (
            [
                ["Everyone", "40"],
                ["Men"],
                ["Arts", "4"],
                ["Law", "5"],
                ["All fields", "9"],
                ["Women"],
                ["Law", "8"],
            ],
            ["Men / All fields"],
        ),
    ],
)
def test_a_line_for_all_is_a_total_where_it_adds_up_its_section(rows, totals):
    table = document([["", "2023"], *rows]).tables[0]
    assert [row.label for row in table.rows if row.is_summary] == totals
