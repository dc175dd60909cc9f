"""JSON: records, as one list or one per line, and FinQA's pages."""

from collections.abc import Iterator, Mapping
from typing import Any

from hf_tabqa.documents.builder import DocumentBuilder, check_size
from hf_tabqa.documents.finqa import add_finqa_pages
from hf_tabqa.documents.typed import spell, typed_decimal
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import parse_json, parse_json_lines

MAX_NESTING = 20


def add_json(builder: DocumentBuilder, text: str) -> None:
    _add(builder, parse_json(text, builder.source), 0)


def add_json_lines(builder: DocumentBuilder, text: str) -> None:
    _add(builder, parse_json_lines(text, builder.source), 0)


def _add(builder: DocumentBuilder, content: Any, depth: int, name: str = "") -> None:
    """An object that wraps its records, as `{"unit": "kg", "rows": [...]}` does, gives text and tables."""
    _check_nesting(depth, builder.source)
    items = content if isinstance(content, list) else [content]
    values = list(content.values()) if isinstance(content, dict) else []
    if any(isinstance(item, dict) and "pre_text" in item for item in items):
        add_finqa_pages(builder, items)
    elif not isinstance(content, dict | list):
        builder.add_paragraph(f"{name}: {spell(content, 'point')}" if name else spell(content, "point"))
    elif values and all(_is_flat(value, list) and len(value) == len(values[0]) for value in values):
        _add_grid(builder, name, [list(content), *zip(*values, strict=True)])
    elif values and all(_is_flat(value, dict) for value in values):
        _add_records(builder, name, [{"": key, **content[key]} for key in content])
    elif isinstance(content, dict):
        for key, value in sorted(content.items(), key=lambda pair: isinstance(pair[1], dict | list)):
            _add(builder, value, depth + 1, key)
    elif all(isinstance(item, dict) for item in items):
        _add_records(builder, name, items)
    elif all(_is_flat(item, list) for item in items):
        _add_grid(builder, name, items, header_rows=None, first_row=1)
    else:
        for item in items:
            _add(builder, item, depth + 1, name)


def _is_flat(value: Any, kind: type) -> bool:
    parts = value.values() if isinstance(value, dict) else value
    return isinstance(value, kind) and not any(isinstance(part, dict | list) for part in parts)


def _add_records(builder: DocumentBuilder, name: str, records: list[Mapping[str, Any]]) -> None:
    flat = [dict(_fields(record, "", 0, builder.source)) for record in records]
    names = list(dict.fromkeys(field for record in flat for field in record))
    check_size(len(flat), len(names), builder.source)
    _add_grid(builder, name, [names, *([record.get(field) for field in names] for record in flat)])


def _fields(value: Any, name: str, depth: int, source: str) -> Iterator[tuple[str, Any]]:
    _check_nesting(depth, source)
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _fields(part, f"{name} {key}".strip(), depth + 1, source)
    elif _is_flat(value, list):
        yield name, "; ".join(spell(part, "point") for part in value)
    elif isinstance(value, list):
        raise TabQAError(
            f"{source}: the field '{name}' holds records of its own; flatten them to one row each"
        )
    else:
        yield name, value


def _add_grid(
    builder: DocumentBuilder, name: str, rows: list[Any], header_rows: int | None = 1, first_row: int = 0
) -> None:
    builder.add_sentence(name)
    decimal = typed_decimal(builder, rows)
    grid = [[spell(value, decimal) for value in row] for row in rows]
    builder.add_table(grid, decimal, header_rows=header_rows, first_row=first_row)


def _check_nesting(depth: int, source: str) -> None:
    if depth > MAX_NESTING:
        raise TabQAError(f"{source}: values are nested deeper than the limit of {MAX_NESTING}")
