import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_tabqa import TabQAError, read
from hf_tabqa.documents import builder, sources
from tests.samples import PAGE, RECORDS, cells, values

EXPECTED = {("Tea", "2023"): 1234.5, ("Tea", "2022"): 900, ("Cocoa", "2023"): -38, ("Cocoa", "2022"): 7}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Item,2023,2022\nTea,"1,234.5",900\nCocoa,(38),7\n'),
        ("a.CSV", '\ufeffItem, 2023, 2022\r\nTea, "1,234.5" , 900\r\n\r\nCocoa, -38, 7'),
        ("a.csv", "Sales, by item\n\nItem;2023;2022\nTea;1.234,5;900,0\nCocoa;-38,0;7,0\n"),
        ("a.csv", "sep=|\nItem|2023|2022\nTea|1 234.5|900\nCocoa|38-|7\n"),
        ("a.csv", ",,,\n,Item,2023,2022\n,Tea,1234.5,900\n,Cocoa,−38,7\n,,,\n"),
        ("a.tsv", "Item\t2023\t2022\nTea\t1,234.5\t900\nCocoa\t(38)\t7\n"),
        (
            "a.md",
            "# Sales\n\n| Item | 2023 | 2022 |\n|-|-:|-:|\n"
            "| **Tea** | 1,234.5<sup>1</sup> | 900 |\n| Cocoa | (38) | 7 |",
        ),
        ("a.md", "| Item | 2023 | 2022 |\n| Tea | 1,234.5 | 900 |\n| Cocoa | (38) | 7 |"),
        (
            "a.txt",
            "Sales.\n\nItem         2023    2022\n-----------\n"
            "Tea    $  1,234.5     900\nCocoa        (38)       7\n",
        ),
        ("a.csv", "Author:,Kim\n\nItem,2023,2022\nTea,１２３４.５,900\n\nItem,2023,2022\nCocoa,-38,7"),
        (
            "a.json",
            '[{"Item": "Tea", "2023": 1234.5, "2022": 900}, {"2022": 7, "Item": "Cocoa", "2023": -38}]',
        ),
        ("a.json", '{"unit": "kg", "rows": [["Item", 2023, 2022], ["Tea", 1234.5, 900], ["Cocoa", -38, 7]]}'),
        ("a.json", '{"Item": ["Tea", "Cocoa"], "2023": [1234.5, -38], "2022": ["900", "7"]}'),
        ("a.json", '{"Tea": {"2023": 1234.5, "2022": 900}, "Cocoa": {"2023": -38, "2022": 7}}'),
        (
            "a.jsonl",
            '{"Item": "Tea", "2023": 1234.5, "2022": 900}\n\n{"Item": "Cocoa", "2023": -38, "2022": 7}',
        ),
        (
            "a.md",
            "<table><tr><th>Item<th>2023<th>2022<tr><td>Tea<td>1,234.5<sup>1</sup><td>900"
            "<tr><td>Cocoa<td>(38)<td>7</table>",
        ),
        ("a.txt", "Item  2023  2022\nTea  1,234.5  900\nCocoa  (38)  7"),
        ("a.txt", "          2023   2022\nTea    1,234.5    900\nCocoa     (38)      7"),
        ("a.txt", "Item\t2023\t2022\nTea\t1,234.5\t900\n\nCocoa\t(38)\t7\n"),
    ],
)
def test_every_spelling_of_a_table_reads_the_same(saved, name, content):
    assert values(read(saved(name, content))) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", " \n", "is empty"),
        ("a.csv", ",,\n,,\n", "no text and no table"),
        ("a.csv", "Café,1".encode("cp1252"), "not UTF-8"),
        ("a.csv", "Tea,1".encode("utf-16-le"), "not UTF-8"),
        ("a.csv", 'Item,2023\n"Tea,5\nCocoa,6\n', "row 2: not valid CSV"),
        ("a.csv", "Item,2023\nTea,5,829\n", "if 5,829 is one number"),
        ("a.csv", "Item;2023\nTea;1.234\n", "'1.234' in row 2 .* --decimal"),
        ("a.csv", "Item;2023\nTea;1.5\nCocoa;2,5", "different decimal marks"),
        ("a.md", "| Item | 2023 |\n|-|-|\n| Tea | 5 | 6 |", "line 3: more cells"),
        ("a.md", "<table><tr><td>5</td></tr>\n\n<tr></table>", "cuts the HTML table"),
        ("a.md", "> " * 200 + "deep", "nested deeper"),
        ("a.txt", "Item  2023  2022\nGreen tea  5\nCocoa  6  7", "do not line up"),
        ("a.json", "{", "not valid JSON"),
        ("a.json", '[{"pre_text": []}]', "record 1: 'post_text'"),
        ("a.xls", "PK", "cannot read this type"),
        ("a.xlsx", "PK", "not a valid XLSX"),
        ("a.docx", "PK", "not a valid DOCX"),
        ("a.pdf", "%PDF", "not a valid PDF"),
        ("a.parquet", "PAR1", "not a valid Parquet"),
        ("a.jsonl", '{"a": 1}\n{', "line 2: not valid JSON"),
        ("a.json", '[{"a": [{"b": 1}]}]', "records of its own"),
        ("a.json", '{"a":' * 30 + "1" + "}" * 30, "nested deeper"),
        ("a.html", "<div>" * 300 + "deep", "nested deeper"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(saved, name, content, cause):
    with pytest.raises(TabQAError, match=cause):
        read(saved(name, content))


def test_input_past_a_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(builder, "MAX_CELLS", 3)
    with pytest.raises(TabQAError, match="limit of 3"):
        read(saved("a.csv", "a,b\nc,1"))
    monkeypatch.setattr(sources, "MAX_FILE_LENGTH", 4)
    with pytest.raises(TabQAError, match="limit of 4"):
        read(saved("a.txt", "12345"))


def test_the_user_settles_an_ambiguous_decimal_mark(saved):
    path = saved("a.csv", "Item;2023\nTea;1.234\n")
    assert [values(read(path, mark))["Tea", "2023"] for mark in ("point", "comma")] == [1.234, 1234]


def test_wrapped_text_is_split_into_sentences_and_bullets(saved):
    parsed = read(saved("a.txt", "U.S. sales were\n$5 million.  Costs were  $3.\n- one thing\n- another"))
    assert [p.text for p in parsed.passages] == [
        "U.S. sales were $5 million.",
        "Costs were $3.",
        "one thing",
        "another",
    ]


def test_several_sources_make_one_document_and_a_repeated_one_counts_once(saved):
    table, text = saved("a.csv", "Item,2023\nTea,5"), saved("b.txt", "Rent was $4.")
    assert [f.place.source for f in read([table, text, str(table)]).fragments()] == [str(table)] * 3 + [
        str(text)
    ]


def test_finqa_pages_are_restored_and_shared_pages_read_once(saved):
    parsed = read(saved("a.json", json.dumps(RECORDS)))
    assert len(parsed.tables) == 1
    assert values(parsed) == values(read(PAGE))
    assert values(parsed)["other", "2023"] == -38
    assert parsed.passages[-1].text == "the tax rate was 21%."


@pytest.mark.parametrize(
    "arrange",
    [
        lambda frame: frame,
        lambda frame: frame.iloc[::-1],
        lambda frame: frame.set_index("Item"),
        lambda frame: frame.set_index("Item").rename_axis(None),
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.assign(gap=float("nan")),
    ],
)
def test_a_frame_reads_as_it_is_and_evidence_points_at_its_position(arrange):
    frame = arrange(pd.DataFrame({"Item": ["Tea", "Cocoa"], 2023: [1234.5, -38], 2022: [900, 7]}))
    before = frame.copy()
    parsed = read(frame)
    assert values(parsed) == EXPECTED
    assert all(
        frame.iloc[c.place.row - 1, c.place.column - 1] == c.quantities[0].value for c in cells(parsed)
    )
    pd.testing.assert_frame_equal(frame, before)


def test_a_frame_may_have_levels_and_duplicate_columns():
    columns = pd.MultiIndex.from_tuples([("Sales", 2023), ("Sales", 2022), ("Sales", 2022)])
    index = pd.MultiIndex.from_tuples([("Drinks", "Tea")])
    parsed = read(pd.DataFrame([[1, 2, 3]], index, columns))
    assert values(parsed)["Drinks / Tea", "Sales / 2023"] == 1
    assert [cell.text for cell in cells(parsed)] == ["1", "2", "3"]


def test_a_frames_floats_are_not_mistaken_for_grouped_digits():
    frame = pd.DataFrame({"Item": ["Tea"], "Typed": ["2,5"], "Float": [1.234]})
    assert list(values(read(frame)).values()) == [2.5, 1.234]


@given(
    st.lists(
        st.tuples(st.text('ab ,;"', max_size=6), st.integers(-1900, 1900), st.integers(0, 99)),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from(",;\t|"),
)
def test_what_a_csv_writer_saves_is_read_back(tmp_path_factory, rows, separator):
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows(
        [("Item", "Sales", "Staff"), *((f"x{a}", b, c) for a, b, c in rows)]
    )
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_text(content.getvalue())
    assert [cell.quantities[0].value for cell in cells(read(path))] == [n for row in rows for n in row[1:]]


def test_a_listing_without_full_stops_is_split_and_loses_no_number(saved):
    parsed = read(saved("a.txt", "\n".join(f"store sold ${n} million" for n in range(500))))
    assert max(len(passage.text) for passage in parsed.passages) <= 1001
    assert [(q.value, q.scale) for p in parsed.passages for q in p.quantities] == [
        (n, 10**6) for n in range(500)
    ]
