import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_tabqa import read
from hf_tabqa.programs.display import as_offered
from hf_tabqa.programs.executor import execute
from hf_tabqa.programs.language import Refusal
from hf_tabqa.programs.parser import parse
from hf_tabqa.programs.spreadsheets import spreadsheet_formula
from hf_tabqa.programs.units import aligned
from tests.samples import LOG, document

AMOUNT, DATE, REGION, UNITS = (f'column("{name}")' for name in ("Amount", "Date", "Region", "Units"))
DAYS = '={}IFS(E2:E6,A2:A6,">="&DATE({}),A2:A6,"<"&DATE({})+1)'
WIDE = [
    ["Item", "2022", "2023", "Change"],
    ["Tea", "10", "30", "20"],
    ["Cocoa", "50", "60", "10"],
    ["", "60", "90", "30"],
]


def saved(folder, rows):
    (folder / "a.csv").write_text("\n".join(map(",".join, rows)))
    return read(folder / "a.csv")


@pytest.mark.parametrize(
    ("text", "result", "formula"),
    [
        (f"sum({AMOUNT})", 605, "=SUM(E2:E6)"),
        (f"median({AMOUNT})", 80, "=MEDIAN(E2:E6)"),
        (f"count({DATE})", 5, "=COUNTA(A2:A6)"),
        ("growth(120, 80)", 0.5, "=(E2-E3)/E3"),
        (f'sum(where_equal({AMOUNT}, {REGION}, "North"))', 165, "=SUMIFS(E2:E6,B2:B6,B2)"),
        (f'max(where_not({AMOUNT}, {REGION}, "East"))', 120, '=MAXIFS(E2:E6,B2:B6,"<>"&B5)'),
        (f'sum(where_either({AMOUNT}, {REGION}, "East", "South"))', 440, "=SUM(E3,E5:E6)"),
        (f"count(where_at_least({AMOUNT}, {AMOUNT}, 80))", 3, '=COUNTIFS(E2:E6,">=80")'),
        (f'count(during({DATE}, {DATE}, "June"))', 0, None),
        (
            f'mean(during({AMOUNT}, {DATE}, "before March 2024"))',
            100,
            DAYS.format("AVERAGE", "2023,12,28", "2024,1,15"),
        ),
        (f'sum(during({AMOUNT}, {DATE}, "Q1 2024"))', 425, DAYS.format("SUM", "2024,1,15", "2024,3,20")),
        (f"sum(products({UNITS}, {AMOUNT}))", 2065, "=SUMPRODUCT(D2:D6,E2:E6)"),
        (f"count(distinct({REGION}))", 3, "=COUNTA(UNIQUE(B2:B6))"),
        (f"argmax(named_by({AMOUNT}, {DATE}))", "2024-03-20", "=INDEX(A2:A6,MATCH(MAX(E2:E6),E2:E6,0))"),
        (f"argmax(group_sum({AMOUNT}, months({DATE})))", "March 2024", None),
        (
            f"argmax(group_count({REGION}, {REGION}))",
            ["North", "South"],
            "=INDEX(UNIQUE(B2:B6),MATCH(MAX({0}),{0},0))".format("COUNTIFS(B2:B6,UNIQUE(B2:B6))"),
        ),
        (
            f"breakdown(group_mean({AMOUNT}, {REGION}))",
            [["North", 82.5], ["South", 70], ["East", 300]],
            "=HSTACK(UNIQUE(B2:B6),AVERAGEIFS(E2:E6,B2:B6,UNIQUE(B2:B6)))",
        ),
        (f"breakdown(group_min({AMOUNT}, years({DATE})))", [["2023", 120], ["2024", 45]], None),
    ],
)
def test_a_program_over_a_log_gives_its_result_and_formula(tmp_path, text, result, formula):
    program = parse(text, saved(tmp_path, LOG))
    assert execute(program) == result
    assert spreadsheet_formula(program) == formula


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ('sum(column("2023"))', 90),
        ('mean(row("Tea"))', 20),
        ('argmax(growths(column("2023"), column("2022")))', "Tea"),
        ('count(positive(differences(column("2023"), column("2022"))))', 2),
        ('breakdown(sums_across(column("Item")))', [["Tea", 40], ["Cocoa", 110]]),
        ('labels(where_above(row("Tea"), row("Tea"), 15))', ["2023"]),
        ('sum(during(row("Cocoa"), row("Cocoa"), "since 2023"))', 60),
        ("compound(90, 10, 2)", 2),
    ],
)
def test_an_unlabelled_total_and_a_column_of_changes_do_not_count(text, result):
    assert execute(parse(text, document(WIDE))) == result


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ([["Tea", "5"], ["Cocoa", "6"], ["All drinks", "11"]], 11),
        ([["Tea", "5"], ["Cocoa", "6"], ["Milk", "11"]], 22),
        ([["Tea", "5"], ["Cocoa", "7"], ["Average", "6"]], 12),
        ([["Drinks", "11"], ["  Tea", "5"], ["  Cocoa", "6"], ["Food", "4"]], 15),
        ([["Drinks", "11"], ["  of which tea", "5"], ["Food", "4"]], 15),
        ([["Tea", "950"], ["Cocoa", "1.2k"]], 2150),
    ],
)
def test_a_sum_counts_each_amount_once(rows, total):
    assert execute(parse('sum(column("Sales"))', document([["Item", "Sales"], *rows]))) == total


@pytest.mark.parametrize(
    ("header", "limit", "count"), [("Sales ($000)", "$2 million", 1), ("Margin (%)", "5%", 2)]
)
def test_a_threshold_is_converted_to_the_tables_unit(header, limit, count):
    parsed = document(
        f"The limit is {limit}.", [["Item", header], ["Tea", "2,500"], ["Cocoa", "9"], ["Milk", "4"]]
    )
    text = f'count(where_above(column("{header}"), column("{header}"), {limit.strip("$").split()[0]}))'
    assert execute(aligned(parse(text, parsed))) == count


def test_a_category_counts_however_it_was_typed(tmp_path):
    parsed = saved(
        tmp_path, [["Region", "Amount"], ["North", "1"], ["north.", "2"], [" NORTH", "4"], ["East", "8"]]
    )
    program = parse(f'sum(where_equal({AMOUNT}, {REGION}, "North"))', parsed)
    assert (execute(program), spreadsheet_formula(program)) == (7, "=SUM(B2:B4)")


def test_dates_that_could_be_read_two_ways_are_refused_only_where_it_matters():
    parsed = document([["Date", "Amount"], ["01/02/2024", "5"], ["03/04/2023", "7"]])
    assert execute(parse(f'sum(during({AMOUNT}, {DATE}, "2024"))', parsed)) == 5
    with pytest.raises(Refusal, match="day or its month first"):
        execute(parse(f'sum(during({AMOUNT}, {DATE}, "February"))', parsed))


def test_a_formula_needs_a_spreadsheet_and_takes_no_text_from_it(tmp_path):
    assert spreadsheet_formula(parse("growth(120, 80)", document(LOG))) is None
    parsed = saved(tmp_path, [["Item", "Sales"], ["Tea", "5 (b)"], ["Cocoa", "7"]])
    assert spreadsheet_formula(parse("add(5, 7)", parsed)) == "=5+B3"
    assert spreadsheet_formula(parse('sum(column("Sales"))', parsed)) is None


@given(
    st.lists(
        st.tuples(st.sampled_from(["North", "South", "East"]), st.integers(-999, 999)), min_size=1, max_size=9
    )
)
def test_groups_and_filters_agree_with_pandas(rows):
    frame = pd.DataFrame(rows, columns=["Region", "Amount"])
    parsed, sums = read(frame), frame.groupby("Region")["Amount"].sum()
    assert dict(execute(parse(f"breakdown(group_sum({AMOUNT}, {REGION}))", parsed))) == sums.to_dict()
    assert execute(parse(f'sum(where_equal({AMOUNT}, {REGION}, "{rows[0][0]}"))', parsed)) == sums[rows[0][0]]


def test_a_choice_is_answered_with_one_of_the_names_offered():
    program = parse("argmax(cells(80, 300))", document(LOG))
    assert as_offered(execute(program), program, "Which was larger, South or east?") == "East"
    assert as_offered(execute(program), program, "Which was larger?") == "2024-03-20"
