import pytest

gradio = pytest.importorskip("gradio")


def test_the_demo_asks_for_no_public_link_and_only_this_computer(answerer, monkeypatch):
    from hf_tabqa.views.demo import serve

    launched = {}
    monkeypatch.setattr(gradio.Blocks, "launch", lambda _, **options: launched.update(options))
    serve(answerer, None)
    assert (launched["share"], launched["server_name"]) == (False, "127.0.0.1")
