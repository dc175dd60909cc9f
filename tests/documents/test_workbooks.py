import zipfile
from datetime import date

import pytest
from openpyxl import Workbook
from openpyxl.styles import Alignment

from hf_tabqa import TabQAError, read
from hf_tabqa.documents import archives
from hf_tabqa.documents.document import operands
from hf_tabqa.programs.executor import execute
from hf_tabqa.programs.parser import parse
from tests.samples import cells, values


@pytest.fixture
def saved(tmp_path):
    def save(sheets, arrange=lambda sheet: None):
        book = Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            arrange(sheet)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path


def test_a_statement_keeps_its_hierarchies_scale_and_notes(saved):
    rows = [
        ["Results ($ in millions)"],
        [],
        ["Line", "Home", None, "Abroad", None],
        [None, 2023, 2022, 2023, 2022],
        ["Drinks", 9, 7, 5, 3],
        ["Tea", 4, 3, 2, 1],
        ["Other", 5, 4, 3, 2],
        ["Food", 20, 10, 8, 6],
        ["Other", 20, 10, 8, 6],
        [],
        ["Figures are unaudited."],
    ]

    def arrange(sheet):
        for cells_merged in ("A1:E1", "A3:A4", "B3:C3", "D3:E3"):
            sheet.merge_cells(cells_merged)
        for row in (6, 7, 9):
            sheet.cell(row, 1).alignment = Alignment(indent=1)

    parsed = read(saved({"Results": rows}, arrange))
    assert values(parsed)["Drinks / Other", "Abroad / 2022"] == 2
    assert values(parsed)["Food / Other", "Home / 2023"] == 20
    assert {(number.unit, number.scale) for number in operands(cells(parsed))} == {("$", 10**6)}
    assert parsed.passages[-1].text == "Figures are unaudited."
    assert cells(parsed)[0].place[2:6] == (5, 2, None, "Results")
    assert execute(parse('sum(column("Home / 2023"))', parsed)) == 29


def test_tables_below_and_beside_each_other_are_told_apart(saved):
    rows = [
        ["Item", "Sales", None, "Site", "Staff"],
        ["Tea", 5, None, "Leeds", 12],
        ["Cocoa", 6, None, "York", 9],
        [],
        ["Costs"],
        ["Kind", "Budget", "Actual"],
        ["Rent", 70, 72],
    ]
    parsed = read(saved({"Sheet1": rows}))
    assert values(parsed) == {
        ("Tea", "Sales"): 5,
        ("Cocoa", "Sales"): 6,
        ("Leeds", "Staff"): 12,
        ("York", "Staff"): 9,
        ("Rent", "Budget"): 70,
        ("Rent", "Actual"): 72,
    }
    assert [table.caption for table in parsed.tables] == ["", "", "Costs"]


def test_formats_give_percentages_currencies_and_dates(saved):
    def arrange(sheet):
        for column, code in zip(
            "ABCDE", ["d/m/yy", "0.0%", "[$€-407]#,##0", "#,##0,", "[$-409]0"], strict=True
        ):
            sheet[f"{column}2"].number_format = code

    rows = [["Day", "Margin", "Sales", "Assets", "Staff"], [date(2024, 3, 2), 0.125, 1234.567, 5_000_000, 7]]
    found = cells(read(saved({"Sheet1": rows}, arrange)))
    assert [cell.text for cell in found] == ["12.5%", "€1234.567", "5000", "7"]
    assert found[0].row_path[0].wording == "March 2, 2024"


def test_records_on_several_sheets_are_one_table(saved):
    def log(month, amount):
        return [["Date", "Amount"], [date(2024, month, 1), amount], [date(2024, month, 2), 1]]

    parsed = read(saved({"Leeds": log(1, 10), "York": log(2, 20)}))
    assert execute(parse('sum(column("Amount"))', parsed)) == 32
    assert execute(parse('sum(where_equal(column("Amount"), column("Sheet"), "York"))', parsed)) == 21


def test_sheets_that_label_the_same_rows_stay_apart(saved):
    sheets = {
        name: [["Item", "Amount"], ["Rent", amount], ["Fuel", 1]]
        for name, amount in [("Plan", 5), ("Actual", 6)]
    }
    assert [table.caption for table in read(saved(sheets)).tables] == ["Plan", "Actual"]


def test_a_formula_is_read_by_its_cached_value_and_refused_without_one(saved):
    path = saved({"Sums": [["Item", "2023"], ["Tea", "=2+3"]]})
    with pytest.raises(TabQAError, match="sheet 'Sums': the formula in B2 has no cached value"):
        read(path)
    with zipfile.ZipFile(path) as archive:
        empty = b"<v/>" if b"<v/>" in archive.read("xl/worksheets/sheet1.xml") else b"<v></v>"
    assert values(read(rewritten(path, empty, b"<v>5</v>"))) == {("Tea", "2023"): 5}


def test_a_merge_over_the_whole_sheet_costs_nothing(saved):
    path = saved({"Sheet1": [["Item", "2023"], ["Tea", 5]]}, lambda sheet: sheet.merge_cells("C3:D4"))
    assert values(read(rewritten(path, b"C3:D4", b"C3:XFD1048576"))) == {("Tea", "2023"): 5}


@pytest.mark.parametrize("name", ["a.xlsx", "a.docx"])
def test_a_zip_bomb_is_refused_before_it_is_unpacked(tmp_path, monkeypatch, name):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * (10**6 + 1))
    with pytest.raises(TabQAError, match="unpacks to more than the limit of 1,000,000"):
        read(tmp_path / name)
