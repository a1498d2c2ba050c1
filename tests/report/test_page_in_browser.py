import pytest
from support.browser import browser  # noqa: F401
from support.report_runs import Scripted, make_run, ordered, report_on
from support.toy_verifiers import Obedient

from verifybench.core.reason import Reason
from verifybench.core.row import Row
from verifybench.core.verdict import Verdict

HOSTILE = (
    "\"'></title></svg></script><!--<img src=x onerror=alert(1)><script>alert(1)</script>{{7*7}}"
)
HOSTILE_MATHS = r"$\href{javascript:alert(1)}{x}$ $\text{</math><img src=x onerror=alert(1)>}$"


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a file. The test fails on any request, dialog, script error or breach of policy."""
    pages, trouble = [], []

    def open_page(path, **settings):
        page = browser.new_page(**settings)
        pages.append(page)
        page.route("**", lambda route: check(route, path.as_uri()))
        for event in ("dialog", "pageerror", "console"):
            page.on(event, lambda seen: trouble.append(seen))
        page.goto(path.as_uri())
        return page

    def check(route, allowed):
        if route.request.url == allowed:
            route.continue_()
        else:
            trouble.append(route.request.url)
            route.abort()

    yield open_page
    for page in pages:
        page.close()
    assert not trouble


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    rows = [
        *ordered("-ar", "+ar", answer_type="A - Numeric Values", source="sums"),
        *ordered("+ra", "-aa", "+af", "+aa", answer_type="D - String", source="names"),
        *ordered(r"+ar So it is $\frac{1}{2}$, my friend."),
        *ordered(*["+ar"] * 30, source="filler"),
    ]
    second = Obedient(1)

    def reader(case):
        return Verdict(second(case).correct, reason=Reason.DIFFERENT, extracted=r"\frac{1}{2}")

    verifiers = [Obedient(0, "first"), Scripted("second", reader)]
    return report_on(make_run(tmp_path_factory.mktemp("page") / "run", rows, verifiers))


def shown(page):
    return [int(number) for number in page.locator(".row:visible .number").all_inner_texts()]


def test_filters(visit, report):
    page = visit(report)
    for wanted, rows in [
        ({"verifier": "first"}, [1, 3, 4]),
        ({"verifier": "first", "direction": "false accept"}, [1, 4]),
        ({"verifier": "second", "direction": "false accept"}, [4]),
        ({"verifier": "first", "direction": "failure"}, []),
        ({"reason": "timeout"}, [5]),
        ({"type": "A Numeric"}, [1, 2]),
        ({"source": "names", "flag": "disagreement"}, [3]),
        ({"flag": "likely label error"}, [4]),
    ]:
        page.get_by_role("button", name="Clear").click()
        for name, value in wanted.items():
            page.select_option(f"[name={name}]", value)
        assert shown(page) == rows, wanted
        assert page.inner_text("output") == f"{len(rows)} of 36 rows"
    assert page.locator("[name=model]").is_hidden()


def test_search_finds_text_as_written_and_the_answer_is_marked(visit, report):
    page = visit(report)
    page.get_by_label("Search").fill(r"IS $\frac{1}{2}$,  my")
    assert shown(page) == [7]
    page.click(".row:visible > summary")
    assert page.locator(".row:visible .completion mark mfrac").is_visible()
    page.get_by_label("Show maths as written").check()
    assert r"So it is $\frac{1}{2}$, my friend." in page.inner_text(".row:visible .completion")


def test_figures_lead_to_their_rows(visit, report):
    page = visit(report)
    page.click(".ranking a[data-verifier=first][data-direction='false reject']")
    assert shown(page) == [3]
    page.click(".heat tr[data-source=names] td[data-verifier=second]")
    assert shown(page) == [4, 5]
    assert page.evaluate("document.activeElement.className") == "browser"


def test_keyboard(visit, report):
    page = visit(report)
    assert len(shown(page)) == 25
    for key in "jjjk":
        page.keyboard.press(key)
    assert page.locator(".row[open] .number").all_inner_texts() == ["2"]
    page.keyboard.press("Enter")
    assert page.locator(".row[open]").count() == 0
    page.get_by_role("button", name="Show more rows").press("Enter")
    assert len(shown(page)) == 36
    assert page.inner_text(":focus .number") == "27"
    page.keyboard.type("/jk")
    assert page.get_by_label("Search").input_value() == "jk"


def test_light_dark_and_narrow(visit, report):
    page = visit(report, viewport={"width": 360, "height": 700})
    page.keyboard.press("j")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_without_scripts_every_row_is_there(visit, report):
    assert len(shown(visit(report, java_script_enabled=False))) == 36


def test_an_audit_beside_an_evaluation_has_filters_of_its_own(visit, tmp_path):
    verifiers = [Obedient(0, "first"), Obedient(1, "second")]
    labelled = make_run(tmp_path / "labelled", ordered("+rr"), verifiers)
    audited = make_run(tmp_path / "audited", ordered("?aa", "?ra", "?ar", "?ar"), verifiers)
    page = visit(report_on(labelled, audited))
    page.locator("p", has_text="first accepts and second rejects").get_by_role("link").click()
    assert shown(page) == [1, 3, 4]


@pytest.mark.parametrize("label", [True, None])
def test_hostile_text_stays_text(visit, tmp_path, label):
    text = HOSTILE + HOSTILE_MATHS
    names = ("answer_type", "answer_subtype", "source", "completion_model", "question_id", "group")
    fields = dict.fromkeys(names, HOSTILE) | {"question": text, "reference": text}
    rows = [Row(**fields, completion=text, label=one) for one in (label, label and False)]
    verifiers = [
        Scripted(HOSTILE, lambda case: Verdict(False, extracted=text, detail=text), note=HOSTILE),
        Scripted("</text><img src=x>", lambda case: Verdict(True)),
    ]
    page = visit(report_on(make_run(tmp_path / "<img src=x>", rows, verifiers, name=HOSTILE)))
    page.select_option("[name=verifier]", HOSTILE)
    page.select_option("[name=source]", HOSTILE)
    page.keyboard.press("Tab")
    page.click(".row:visible > summary")
    assert HOSTILE in page.inner_text(".row:visible .completion")
    assert HOSTILE in page.title()
    assert page.locator("script").count() == 1
    assert page.locator("img, [onerror], [href^=javascript], [style]").count() == 0


def test_the_policy_would_stop_a_script_that_got_through(browser, report, tmp_path):  # noqa: F811
    broken = tmp_path / "broken.html"
    intruder = b"<script>window.ran = true</script><main>"
    broken.write_bytes(report.read_bytes().replace(b"<main>", intruder))
    page = browser.new_page()
    page.goto(broken.as_uri())
    assert page.evaluate("window.ran") is None
    assert page.locator(".filters").is_visible()
    page.close()
