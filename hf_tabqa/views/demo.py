"""`hf-tabqa demo`: a Gradio page on this computer alone."""

import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any

import gradio

from hf_tabqa.documents.sources import READERS, read
from hf_tabqa.errors import TabQAError
from hf_tabqa.pipelines.answering import Answerer
from hf_tabqa.views.page import render, view

_READINGS, _SUGGESTIONS, _ENTITIES = 4, 3, 50
_KEPT = 3600  # seconds for which an upload stays on the disk


def serve(answerer: Answerer, port: int | None) -> None:
    with gradio.Blocks(title="hf-tabqa", analytics_enabled=False, delete_cache=(_KEPT, _KEPT)) as blocks:
        with gradio.Tab("Ask a report"):
            _asking(answerer)
        with gradio.Tab("Complete an ontology"):
            _completing(answerer)
    theme = gradio.themes.Default(font=["system-ui", "sans-serif"], font_mono=["monospace"])  # no web fonts
    blocks.launch(
        server_name="127.0.0.1", server_port=port, share=False, ssr_mode=False, theme=theme, footer_links=[]
    )


def _reporting(respond: Callable[..., str]) -> Callable[..., str]:
    """Gradio's own error box would render a message as HTML, and messages quote the user's files."""

    @wraps(respond)
    def guarded(*values: Any) -> str:
        try:
            return respond(*values)
        except TabQAError as error:
            return render("problem", message=str(error))

    return guarded


def _asking(answerer: Answerer) -> None:
    document_of = lru_cache(maxsize=2)(read)

    @_reporting
    def ask(files: list[str] | None, question: str) -> str:
        if not files:
            raise TabQAError("Upload a report first.")
        document = document_of(tuple(files))
        return view(document, [answerer(document, question, _READINGS)])

    files = gradio.File(
        label="Reports and spreadsheets", file_count="multiple", file_types=[*READERS, ".gz"], height=150
    )
    question = gradio.Textbox(label="Question", placeholder="By what percentage did revenue grow in 2025?")
    button = gradio.Button("Ask", variant="primary")
    gradio.on(
        [button.click, question.submit],
        ask,
        [files, question],
        gradio.HTML(elem_id="answer", apply_default_css=False),
    )


def _completing(answerer: Answerer) -> None:
    @lru_cache(maxsize=2)
    def completer_of(upload: str | Path | None) -> Any:
        from hf_tabqa.pipelines.completion.completer import Completer  # answering has no need of torch
        from hf_tabqa.pipelines.completion.learning import train_ontology

        if upload is None:
            raise TabQAError("Upload an ontology first.")
        if not Path(upload).is_file():
            return Completer(upload)
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            train_ontology(upload, folder)
            return Completer(folder)

    @_reporting
    def suggest(upload: str | None, entity: str, relation: str) -> str:
        found = completer_of(upload or answerer.ontology).suggest(
            entity.strip() or None, relation.strip() or None, _SUGGESTIONS
        )
        return render("suggestions", completions=found[:_ENTITIES], hidden=len(found[_ENTITIES:]))

    usual = ", in place of the one given at the start" if answerer.ontology else ""
    upload = gradio.File(label=f"Ontology{usual}. Learning a large one takes minutes.", height=150)
    with gradio.Row():
        entity = gradio.Textbox(label="Entity or new term", placeholder="empty for all")
        relation = gradio.Textbox(label="Relation", placeholder="empty for subClassOf and type")
    button = gradio.Button("Suggest", variant="primary")
    events = [button.click, entity.submit, relation.submit]
    gradio.on(
        events,
        suggest,
        [upload, entity, relation],
        gradio.HTML(elem_id="suggestions", apply_default_css=False),
    )
