import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.processes import free_port, wait_until_listening
from tests.samples import REPORT

MARKUP = "<img src=x onerror=document.title='run'><b>Tea</b> ${7*7} {{value}}"
GROWTH = "By what percentage did sales of coffee grow from 2023 to 2024?"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture
def page(request):
    """Keeps a screenshot in $SCREENSHOTS, and fails if the page asks another host for anything."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page, foreign = browser.new_page(viewport={"width": 980, "height": 700}), []

        def refuse(route):
            foreign.append(route.request.url)
            route.abort()

        page.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:")), refuse)
        page.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        yield page
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{request.node.name}.png"), full_page=True)
        browser.close()
    assert not foreign


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheet") / "sales.csv"
    path.write_text(f"Sales,2023,2024\nCoffee,200,250\n{MARKUP},80,90\nCocoa,40,35\n")
    return path


@pytest.fixture(scope="module")
def demo(ontology_model, answerer):
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "hf_tabqa",
        "demo",
        "--port",
        str(port),
        "--ontology",
        str(ontology_model),
    ]
    # The command must keep to this computer, whatever the environment says.
    wishes = {"GRADIO_SERVER_NAME": "127.0.0.2", "GRADIO_SHARE": "False", "NO_PROXY": "127.0.0.1"}
    with subprocess.Popen(command, env=os.environ | wishes) as process:
        wait_until_listening(process, port)
        yield f"http://127.0.0.1:{port}"
        process.kill()


def check_answer(page):
    expect(page.locator(".tabqa .answer")).to_have_text("25%")
    assert page.locator(".tabqa .used").all_inner_texts() == ["200", "250"]
    assert "=(C2-B2)/B2" in page.locator(".tabqa dl").inner_text()
    assert "Confidence" in page.locator(".tabqa dl").inner_text()
    assert MARKUP in page.locator(".tabqa td").all_inner_texts()
    assert page.locator(".tabqa img, .tabqa b").count() == 0 and page.title() != "run"


def test_the_written_page_marks_the_used_cells_and_keeps_markup_as_text(page, run, sheet, tmp_path):
    assert run("ask", sheet, "-q", GROWTH, "--html", tmp_path / "answer.html")[0] == 0
    page.goto((tmp_path / "answer.html").as_uri())
    check_answer(page)


def test_the_demo_answers_an_upload_in_the_same_way(page, demo, sheet):
    page.goto(demo)
    page.get_by_label("Question").fill(GROWTH)
    page.get_by_role("button", name="Ask", exact=True).click()
    expect(page.get_by_role("alert").last).to_have_text("Upload a report first.")
    page.locator("input[type=file]").first.set_input_files([sheet])
    expect(page.locator(".file-preview")).to_be_visible()
    page.get_by_role("button", name="Ask", exact=True).click()
    check_answer(page)
    config = page.request.get(f"{demo}/config").json()
    assert not config["analytics_enabled"]


def test_the_demo_lists_other_readings(page, demo):
    page.goto(demo)
    page.locator("input[type=file]").first.set_input_files([REPORT])
    expect(page.locator(".file-preview")).to_be_visible()
    page.get_by_label("Question").fill("How did revenue do?")
    page.get_by_label("Question").press("Enter")
    expect(page.locator("#answer")).to_contain_text("Other readings")


def test_the_second_tab_browses_suggestions(page, demo):
    page.goto(demo)
    page.get_by_role("tab", name="Complete an ontology").click()
    page.get_by_label("Entity or new term").fill("bass clarinet")
    page.get_by_role("button", name="Suggest").click()
    expect(page.locator("#suggestions td").nth(2)).to_have_text("clarinet")
