"""The Translate tab, and a server that wants a key."""

import pytest
from PIL import Image
from playwright.sync_api import expect

POEM = "Who has seen the wind?\nNeither I nor you.\n\nThe <b>moon</b> is in\nThe sky."


def ask(studio, text, target):
    studio.page.get_by_label("Poem to translate").fill(text)
    studio.page.get_by_label("Into").select_option(label=target)
    studio.button("Translate").click()


def draft(studio, line):
    return studio.page.get_by_label(f"Plain draft, line {line}", exact=True)


@pytest.mark.parametrize(
    ("screen", "target", "correction"),
    [("desktop", "Chinese", "不是我，也不是你。"), ("phone", "Portuguese", "Nem eu, não.")],
    ids=["desktop", "phone"],
)
def test_from_a_poem_to_a_corrected_translation_and_its_poster(visit, screen, target, correction):
    studio = visit("/", screen)
    page = studio.page
    studio.link("Translate").click()
    ask(studio, POEM, target)
    expect(page.locator(".original")).to_have_text(list(filter(None, POEM.split("\n"))))
    expect(page.locator(".provenance")).to_contain_text("in-house engine")
    expect(page.locator(".provenance")).to_contain_text("gist")
    studio.audit()

    draft(studio, 2).fill(correction)
    page.reload()
    expect(draft(studio, 2)).to_have_value(correction)
    with page.expect_response("**/v1/translate") as styled:
        studio.button("Style again").click()
    reply = styled.value.json()
    assert (reply["engine"], reply["lines"][1]["draft"]) == ("user", correction)
    expect(page.locator(".rendered span")).to_have_text([line["text"] for line in reply["lines"]])
    expect(page.locator(".rendered small")).to_have_count(
        sum(n["doubtful"] for n in reply["lines"])
    )

    studio.button("Finish").click()
    studio.choose("5 of 5 stars")
    with page.expect_response("**/v1/works") as saved:
        studio.button("Save and make a poster").click()
    with page.expect_download() as download:
        studio.link("Download the poster").click()
    with Image.open(download.value.path()) as poster:
        assert poster.format == "PNG"
    assert page.locator(".about .verse").text_content() == reply["text"]
    work = page.request.get(saved.value.headers["location"]).json()
    assert (work["text"], work["rating"]) == (reply["text"], 5)
    assert {step["action"] for step in work["trail"]} == {"translate"}


def test_a_late_reply_overwrites_neither_a_newer_poem_nor_a_composition(visit):
    studio = visit("/#/translate")
    page = studio.page
    release = studio.hold("/v1/translate", lambda: ask(studio, "The rain.", "Chinese"))
    ask(studio, "The moon.", "Chinese")
    expect(page.locator(".original")).to_have_text("The moon.")
    release()
    expect(page.locator(".original")).to_have_text("The moon.")

    draft(studio, 1).fill("月")
    release = studio.hold("/v1/translate", studio.button("Style again").click)
    draft(studio, 1).press("End")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "liang", "selectionStart": 5, "selectionEnd": 5}
    )
    release()
    keyboard.send("Input.insertText", {"text": "亮"})
    expect(draft(studio, 1)).to_have_value("月亮")
    studio.forgive_failed_requests()


def test_a_long_poem_goes_in_parts_and_can_be_taken_up_again(visit):
    studio = visit("/#/translate")
    page = studio.page
    rows = [f"Eu vejo o mar {n}." for n in range(20)]
    sent = []

    def only_the_first(route):
        sent.append(route.request.post_data_json)
        route.abort() if len(sent) == 2 else route.continue_()

    page.route("**/v1/translate", only_the_first)
    ask(studio, "\n".join(rows), "English")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "1")
    expect(studio.button("Finish")).to_be_disabled()
    studio.button("Translate the rest").click()
    expect(page.locator(".original")).to_have_text(rows)
    expect(page.locator("[data-opens=true]")).to_have_count(0)
    assert [request["source"] for request in sent] == [None, "pt", "pt"]
    studio.forgive_failed_requests()


def test_an_adaptation_says_so_and_can_be_polished(visit):
    studio = visit("/#/translate")
    with studio.page.expect_response("**/v1/translate") as adapted:
        ask(studio, "The autumn rain makes me miss my home.", "Classical verse")
    expect(studio.page.locator(".adaptation")).to_contain_text("not a translation")
    studio.button("Polish this one").click()
    studio.shows(adapted.value.json()["text"])


def test_a_key_is_asked_for_and_remembered(visit, serve):
    key = "a-key-of-sixteen-characters"
    with serve(LIANZI_API_KEYS=key) as server:
        studio = visit("/#/translate", server=server)
        page = studio.page
        ask(studio, "The moon.", "Portuguese")
        page.get_by_role("dialog").press("Escape")
        studio.button("This server needs an API key").click()
        page.get_by_label("API key", exact=True).fill("wrong")
        studio.button("Use this key").click()
        studio.button("Translate").click()
        expect(page.get_by_role("dialog")).to_contain_text("did not accept")
        studio.audit()
        page.get_by_label("API key", exact=True).fill(f" {key} ")
        studio.button("Use this key").click()
        expect(page.locator(".original")).to_have_text("The moon.")
        page.reload()
        ask(studio, "The sea.", "Portuguese")
        expect(page.locator(".original")).to_have_text("The sea.")
    studio.forgive_failed_requests()
