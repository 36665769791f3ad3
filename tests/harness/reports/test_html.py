"""The HTML report, as Chromium shows it."""

import contextlib
from dataclasses import replace

import pytest

from tests.browser import chromium, opened, overflows
from tests.judging import run_cli
from tests.zoo import catalog
from wirejudge.reports import html
from wirejudge.reports.diagram import Lifeline, lay_out
from wirejudge.results import CheckResult, Finding, Result, RuleResult, Verdict
from wirejudge.spec.event import Event, Kind

LOGGED = [kind for kind in Kind if kind is not Kind.SILENCE]

GAME = (
    Event(Kind.CONNECT, "Ann"),
    Event(Kind.CONNECT, "Bob"),
    Event(Kind.SEND, "Ann", "z"),
    Event(Kind.OUTPUT, text="got z"),
    Event(Kind.RECEIVE, "Ann", "z ------ 3 Ann"),
    Event(Kind.RECEIVE, "Bob", "z ------ 3 Ann"),
)


def failing(events=GAME, column=None, **fields):
    finding = replace(Finding("a.rule", "expected 2 tries", "foobar 4", tuple(events), column), **fields)
    rules = (
        RuleResult("fine", "It starts.", "", Verdict.PASS, 2.5),
        RuleResult("a.rule", "It counts.", "Count.", Verdict.FAIL, 6),
        RuleResult("later", "It ends.", "", Verdict.BLOCKED, 1.5, "a.rule"),
    )
    checks = (CheckResult("a-check", "A check.", "a.rule", Verdict.FAIL, (finding,)),)
    return Result("hangman", "./server", rules, checks, again="wirejudge check")


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def show(browser, tmp_path):
    with contextlib.ExitStack() as pages:

        def show(result, **options):
            (tmp_path / "report.html").write_bytes(html.render(result).encode())
            return pages.enter_context(opened(browser, tmp_path / "report.html", **options))

        yield show


def span(locator):
    box = locator.bounding_box()
    return box["x"], box["x"] + box["width"]


def test_a_real_run_is_reported(browser, tmp_path):
    command = catalog.command("repeated-miss-free")
    assert run_cli(tmp_path, "check", "--server-cmd", command, "--html", "out.html").returncode == 1
    with opened(browser, tmp_path / "out.html", java_script_enabled=False) as page:
        page.locator("#rules").get_by_role("link", name="guess.repeat").first.click()
        card = page.locator(".card:target")
        assert card.locator(".bad mark").inner_text().isdigit()
        assert "guess.repeat.transcript" in card.locator(".command").inner_text()
        assert not card.locator(".transcript pre").is_visible()
        card.get_by_text("Transcript", exact=True).click()
        assert "args:" in card.locator(".transcript pre").inner_text()


def test_the_score_and_what_blocked_a_rule(show):
    page = show(failing())
    assert page.locator("h1").inner_text() == "2.5 / 10"
    assert page.locator("#rule-later a").get_attribute("href") == "#fault-a.rule"


@pytest.mark.parametrize("width", [1100, 360])
def test_arrows_reach_their_lanes_and_the_marker_its_column(show, width):
    page = show(failing(column=9), width=width)
    assert page.locator(".lane").all_inner_texts() == ["server", "Ann", "Bob"]
    centres = [sum(span(lane)) / 2 for lane in page.locator(".lane b").all()]
    assert [sum(span(line)) / 2 for line in page.locator(".lifeline").all()] == pytest.approx(centres, abs=2)
    assert span(page.locator(".send .tip"))[0] == pytest.approx(centres[0], abs=2)
    assert [span(tip)[1] for tip in page.locator(".receive .tip").all()] == pytest.approx(centres[1:], abs=2)
    mark = page.locator(".bad mark")
    assert mark.evaluate("mark => [mark.previousSibling.data, mark.textContent]") == ["z ------ ", "3"]
    assert "got z" in page.locator(".send + .output").inner_text()


def test_a_fault_past_the_end_of_the_line_is_marked(show):
    assert show(failing(column=14)).locator("mark").bounding_box()["width"] > 4


def test_every_kind_of_event_is_put_in_words(show):
    events = [Event(kind, "" if kind in (Kind.OUTPUT, Kind.EXIT, Kind.GAP) else "Ann", "x") for kind in LOGGED]
    page = show(failing(events, aspects=("silent",)))
    assert len(set(page.locator(".row").all_inner_texts())) == len(LOGGED)
    assert page.locator(".complaint").inner_text() == "Timed out. expected 2 tries"


def test_hostile_text_stays_text(show):
    text = "</pre></style>\"'><script>document.title='x'</script><img src=x.png>{{ 7 * 7 }}&lt;"
    events = [Event(kind, text, text) for kind in LOGGED] + [Event(Kind.RECEIVE, text, text)]
    finding = Finding(text, text, text, tuple(events), 3, (text, "more"), text, text, text)
    rule = RuleResult(text, text, text, Verdict.FAIL, 1, text)
    checks = (
        CheckResult(text, text, text, Verdict.FAIL, (finding,)),
        CheckResult("e", "", None, Verdict.ERROR, note=text),
    )
    page = show(Result(text, text, (rule,), checks, text, (text,)))
    assert page.locator("script, img").count() == 0
    assert page.locator(".bad code").text_content() == text
    assert page.locator(".lane").last.get_attribute("title") == text


@pytest.mark.parametrize("width", [1100, 360])
def test_a_crowd_and_a_long_line_fit(show, width):
    events = [Event(Kind.RECEIVE, f"Player{number}", "-" * 400) for number in range(50)]
    page = show(failing(events, column=399), width=width)
    assert page.locator(".lane").count() == 51
    assert page.locator(".who").all_inner_texts() == ["to Player0 and 48 others", "to Player49"]
    assert span(page.locator("mark"))[1] < width
    assert not overflows(page)


def test_both_colour_schemes_and_light_on_paper(show):
    page = show(failing())

    def is_dark(**media):
        page.emulate_media(**media)
        text, ground = page.evaluate(
            "['color', 'backgroundColor'].map(name => +getComputedStyle(document.body)[name].match(/\\d+/)[0])"
        )
        assert abs(text - ground) > 180
        return ground < text

    assert not is_dark(color_scheme="light")
    assert is_dark(color_scheme="dark")
    assert not is_dark(color_scheme="dark", media="print")


def test_a_failure_without_events_shows_its_output(show):
    page = show(failing((), output=("No such class",)))
    assert page.locator(".diagram").count() == 0
    assert page.locator(".complaint, .excerpt").all_inner_texts() == ["expected 2 tries", "No such class"]


def test_a_run_with_errors_is_no_grade(show):
    page = show(replace(failing(), checks=(CheckResult("c", "", None, Verdict.ERROR, note="Cannot start."),)))
    assert page.locator("h1").inner_text() == "No grade"
    assert "Cannot start." in page.locator(".notice.error").inner_text()


def test_a_line_heard_twice_is_drawn_twice():
    rows = lay_out(Finding(None, "", events=(*GAME, GAME[-1]))).rows
    assert [row.lanes for row in rows if row.kind is Kind.RECEIVE] == [(1, 2), (2,)]


def test_a_lifeline_lasts_as_long_as_its_connection():
    events = (Event(Kind.CONNECT, "Ann"), Event(Kind.RESET, "Ann"), Event(Kind.CONNECT, "Ann"), Event(Kind.EXIT))
    assert set(lay_out(Finding(None, "", events=events)).lifelines) == {
        Lifeline(0, 0, 3),
        Lifeline(1, 0, 1),
        Lifeline(1, 2, None),
    }
