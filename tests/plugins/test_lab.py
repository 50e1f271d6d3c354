import os
import pwd
import secrets
from contextlib import ExitStack

import nbformat
import pytest

from firstnets.authoring import variants
from firstnets.course.standings import standings

UNIT = "01_perceptron"
RUNS = "window.ran=true"
ANSWER = f"""It needs $\\gamma$. <script>{RUNS}</script> <img src=x onerror="{RUNS}">

[A link](javascript:{RUNS}) and ![a lost picture](attachment:lost.png)
"""
OUTPUTS = f"""from IPython.display import HTML, Javascript, display
display(HTML("<script>{RUNS}</script>"), Javascript("{RUNS}"))
print("<script>{RUNS}</script>")
"""


@pytest.fixture
def start(environment, serving, free_port, lab, offline):
    with ExitStack() as servers:

        def start(folder):
            port, token = free_port(), secrets.token_hex()
            words = ["jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", *offline]
            words += [f"--port={port}", "--port-retries=0"]
            settings = environment | {"JUPYTER_TOKEN": token}
            url = f"http://127.0.0.1:{port}"
            servers.enter_context(serving(words, f"{url}/api", cwd=folder, env=settings))
            return lab(f"{url}/lab?reset&token={token}")

        yield start


@pytest.fixture
def student(learn):
    with learn("work") as visit:
        yield visit


@pytest.mark.browser
def test_an_assignment_goes_from_release_to_returned_feedback(clone, start, student, tmp_path):
    from playwright.sync_api import expect

    me, work = pwd.getpwuid(os.getuid()).pw_name, tmp_path / "work"

    instructor = start(clone.root)
    instructor.open("Formgrader")
    instructor.press("assign")
    instructor.press("release")

    student.open("Assignment List")
    for is_fetched in (False, True):
        if is_fetched:  # As if the exchange had the unit before their copy of the course did.
            (work / "assignments" / UNIT).rename(work / "earlier")
            student.page.locator("#refresh_assignments_list").click()
            student.button("Fetch").click()
        student.page.locator("#fetched_assignments_list").get_by_text(UNIT).first.click()
        student.button("Validate").click()
        expect(student.page.locator(".jp-Dialog")).to_contain_text("fires: not attempted yet")
        student.page.locator(".jp-Dialog-button").click()
    fetched = work / "assignments" / UNIT / f"{UNIT}.ipynb"
    assert fetched.read_bytes() == (work / "earlier" / fetched.name).read_bytes()

    mistake = next(variant for variant in variants.variants(clone, UNIT) if not variant.right)
    for answers, verdict in [({}, "Success"), ({mistake.exercise: mistake.source}, "✗")]:
        notebook = variants.handed_in(clone, UNIT, answers | {"giving_up": ANSWER})
        notebook.cells.append(nbformat.v4.new_code_cell(OUTPUTS))
        nbformat.write(notebook, work / "assignments" / UNIT / f"{UNIT}.ipynb")
        student.button("Validate").click()
        expect(student.page.locator(".jp-Dialog")).to_contain_text(verdict)
        student.page.locator(".jp-Dialog-button").click()
    student.button("Submit").click()
    expect(student.page.locator("#submitted_assignments_list")).to_contain_text(UNIT)

    assert f"Collecting submission: {me}" in instructor.press("collect")
    instructor.formgrader.locator("td.num-submissions a").click()
    instructor.press("autograde", me)
    expect(instructor.formgrader.locator("td.score")).to_have_text("16 / 20")

    form = instructor.formgrader
    form.get_by_role("link", name="Manual Grading").click()
    form.get_by_role("link", name=UNIT).click()
    form.locator("td.name", has_text=UNIT).wait_for()
    expect(form.locator(".breadcrumb .active")).to_have_text(UNIT)
    form.locator("td.name a").click()
    form.get_by_role("link", name="Submission #1").click()
    answer = form.locator(".nbgrader_cell", has=form.locator("#giving_up-comment"))
    expect(answer).to_contain_text(f"script>{RUNS}")
    expect(answer.locator("math")).to_have_text("γ")
    expect(form.locator(".output_stdout").last).to_contain_text(f"<script>{RUNS}</script>")
    assert not form.locator("#notebook :is(script, [onerror], [href^=javascript])").count()
    assert form.locator("body").evaluate("() => window.ran") is None
    instructor.page.wait_for_load_state("networkidle")
    for field, text in [("#giving_up", "1.5"), ("#giving_up-comment", r"Say what $\gamma$ is.")]:
        with instructor.page.expect_response(lambda response: response.request.method == "PUT"):
            form.locator(field).fill(text)
            form.locator(field).blur()
    assert [standing.final for standing in standings(clone, UNIT)] == [17.5]

    form.get_by_role("link", name="Manual Grading").click()
    form.get_by_role("link", name="Manage Assignments").click()
    instructor.press("generate-feedback")
    instructor.press("release-feedback")

    student.page.locator("#refresh_assignments_list").click()
    student.button("Fetch Feedback").click()
    student.page.get_by_text("view feedback").click()
    student.page.locator(".jp-DirListing-item", has_text=f"{UNIT}.html").dblclick()
    page = student.page.frame_locator(".jp-HTMLViewer iframe")
    expect(page.locator("#score")).to_have_text("17.5 of 20")
    expect(page.locator(".loss")).to_contain_text(mistake.advice.replace("`", ""))
    expect(page.locator(".comment")).to_contain_text("Say what γ is.")
