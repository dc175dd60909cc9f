"""Invented questions in the official layouts of TAT-QA, HiTab and MultiHiertt."""

import json

_TATQA = [
    ("What was revenue in 2023?", ["$5,829"], "", "span", "million"),
    ("What was the change in other items from 2022 to 2023?", -83, "(38)-45", "arithmetic", "million"),
    (
        "What was the percentage change in revenue in 2023?",
        1.64,
        "(5,829-5,735)/5,735",
        "arithmetic",
        "percent",
    ),
    ("In which year were costs larger?", ["2022"], "3,670>3,614", "span", ""),
    ("How many years did revenue exceed $5,800 million?", "1", "2023", "count", ""),
    ("Why did revenue rise?", ["higher prices"], "", "span", ""),
    ("What were costs in 2023 and 2022 respectively?", ["3,614", "3,670"], "", "multi-span", "million"),
]
_HITAB = [
    ("what percent of women aged 15 to 64 cycled?", 31, "none", {}, {"(4, 3)": 31}),
    (
        "at 65 and older, who cycled more often, men or women?",
        "women",
        "pair-argmax",
        {"(0, 3)": "women"},
        {},
    ),
    ("by how much did cycling among men aged 65 and older fall?", 2, "opposite", {}, {"(3, 2)": -2}),
    (
        "what is the ratio of young men to older women who cycled?",
        0.352941,
        "div",
        {},
        {"(4, 1)": 12, "(3, 3)": 34},
    ),
    ("which age group of men had the lowest percent?", "15 to 64", "argmin", {"(4, 0)": "15 to 64"}, {}),
]


def _node(row, column, *children):
    return {"row_index": row, "column_index": column, "children": list(children)}


HITAB_TABLE = {
    "title": "people who cycled to work",
    "texts": [
        ["", "men", "", "women", ""],
        ["", "percent", "change", "percent", "change"],
        ["age", "", "", "", ""],
        ["65 and older", "28", "-2", "34", "3"],
        ["15 to 64", "12", "1", "31", "4"],
    ],
    "top_root": _node(-1, -1, *(_node(0, at, _node(1, at), _node(1, at + 1)) for at in (1, 3))),
    "left_root": _node(-1, -1, _node(2, 0, _node(3, 0), _node(4, 0))),
    "merged_regions": [
        {"first_row": 0, "last_row": 0, "first_column": at, "last_column": at + 1} for at in (1, 3)
    ],
}


def write_benchmarks(folder, gold=True):
    table = [
        ["", "2023", "2022"],
        ["Revenue", "$5,829", "$5,735"],
        ["Costs", "3,614", "3,670"],
        ["Other items", "(38)", "45"],
    ]
    fields = ("answer", "derivation", "answer_type", "scale")
    context = {
        "table": {"uid": "t1", "table": table},
        "paragraphs": [
            {"text": "Revenue rose because of higher prices."},
            {"text": "Results follow (in millions):"},
        ],
        "questions": [
            {"uid": f"q{at}", "question": text, **(dict(zip(fields, rest, strict=True)) if gold else {})}
            for at, (text, *rest) in enumerate(_TATQA)
        ],
    }
    samples = [
        {"id": f"q{at}", "table_id": "t1", "question": text}
        | (
            {"answer": [answer], "aggregation": [kind], "linked_cells": _links(headers, cells)}
            if gold
            else {}
        )
        for at, (text, answer, kind, headers, cells) in enumerate(_HITAB)
    ]
    html = "<table><tr><td rowspan=2><td colspan=2>Year<tr><td>2023<td>2022"
    html += "<tr><td>Revenue<td>$5,829<td>5,735</table>"
    asked = [
        ("What was the change in revenue from 2022 to 2023?", 94.0, "subtract(5829,5735)"),
        ("Which year had the highest revenue?", "2023", ""),
    ]
    pages = [
        {"uid": text, "paragraphs": ["Results:", "## Table 0 ##"], "tables": [html]}
        | {"qa": {"question": text, **({"answer": answer, "program": program} if gold else {})}}
        for text, answer, program in asked
    ]
    files = {
        "hitab/tables.jsonl": json.dumps(HITAB_TABLE | {"table_id": "t1"}),
        "multihiertt/dev.json": json.dumps(pages),
    }
    for split in ("train", "dev", "test"):
        files[f"tatqa/tatqa_dataset_{split}.json"] = json.dumps([context])
        files[f"hitab/{split}_samples.jsonl"] = "\n".join(map(json.dumps, samples))
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder


def _links(headers, cells):
    return {"entity_link": {"top": {"[ANSWER]": headers}}, "quantity_link": {"[ANSWER]": cells}}
