"""The Translate tab, and a server that wants a key."""

import csv

import pytest
from PIL import Image
from playwright.sync_api import expect

from lianzi.translation.stanzas import MOST_WORDS
from lianzi.translation.text import count_words

POEM = "Who has seen the wind?\nNeither I nor you.\n\nThe moon is in\nThe sky."


@pytest.mark.parametrize(
    ("screen", "target", "correction"),
    [("desktop", "Chinese", "不是我，也不是你。"), ("phone", "Portuguese", "Nem eu, não.")],
    ids=["desktop", "phone"],
)
def test_from_a_poem_to_a_corrected_translation_and_its_poster(visit, screen, target, correction):
    studio = visit("/", screen)
    page = studio.page
    studio.link("Translate").click()
    studio.translate(POEM, target)
    expect(page.locator(".original")).to_have_text(list(filter(None, POEM.split("\n"))))
    expect(page.locator(".provenance")).to_contain_text("in-house engine")
    expect(page.locator(".provenance")).to_contain_text("gist")
    studio.audit()

    studio.plain_draft(2).fill(correction)
    page.reload()
    expect(studio.plain_draft(2)).to_have_value(correction)
    with page.expect_response("**/v1/translate") as styled:
        studio.button("Style again").click()
    reply = styled.value.json()
    assert (reply["engine"], reply["lines"][1]["draft"]) == ("user", correction)
    expect(page.locator(".rendered span")).to_have_text([line["text"] for line in reply["lines"]])
    expect(page.locator("li.columns").nth(1)).to_have_attribute(
        "data-doubtful", str(reply["lines"][1]["doubtful"]).lower()
    )

    studio.button("Finish").click()
    studio.choose("5 of 5 stars")
    page.get_by_label("Include the history").check()
    work = studio.save()
    with page.expect_download() as download:
        studio.link("Download the poster").click()
    with Image.open(download.value.path()) as poster:
        assert poster.format == "PNG"
    assert page.locator(".about .verse").text_content() == reply["text"]
    assert (work["text"], work["rating"]) == (reply["text"], 5)
    assert {step["action"] for step in work["trail"]} == {"translate"}


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_translators_tools(visit, screen):
    studio = visit("/#/translate", screen)
    page, rendered = studio.page, studio.page.locator(".rendered > span")
    page.get_by_text("More options").click()
    page.get_by_label("Rhyme scheme").fill("aabb")
    page.get_by_label("Versions").select_option(label="2")
    page.get_by_label("Glossary").fill("moon 玉盘")
    expect(page.get_by_role("alert")).to_contain_text("word = translation")
    page.get_by_label("Glossary").fill("moon＝玉盘\n")
    with page.expect_response("**/v1/translate") as translated:
        studio.translate(
            "The wind is cold.\nMy old friend has gone.\n\nI see the moon.\nI am sad.", "Chinese"
        )
    reply = translated.value.json()
    expect(page.locator(".provenance")).to_contain_text("The rhyme was not met")
    expect(rendered.nth(2)).to_contain_text("玉盘")

    studio.button("Other versions, line 1").click()
    wording = page.locator(".wordings button").first
    chosen = wording.text_content()
    studio.audit()
    wording.click()
    studio.choose("Version 2")
    page.reload()
    shown = [chosen, *filter(None, reply["alternatives"][0].split("\n")[1:])]
    expect(rendered).to_have_text(shown)

    with page.expect_download() as download:
        studio.button("As a table").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["Stanza"], row["Translation"]) for row in rows] == list(
        zip("1122", shown, strict=True)
    )

    page.get_by_label("Into").select_option(label="Portuguese")
    page.get_by_label("Variety").select_option(label="European")
    studio.button("Translate").click()
    studio.button("Translate again").click()
    expect(page.locator(".provenance")).to_contain_text("which Portuguese")


def test_classical_lines_can_be_read_word_by_word(visit):
    studio = visit("/#/translate", "phone")
    studio.translate("床前明月光，\n疑是地上霜。\n举头望明月，\n低头思故乡。", "English")
    studio.page.get_by_label("Word by word").check()
    expect(studio.page.locator(".gloss").last).to_contain_text("xiāng")
    studio.audit()


def test_a_late_reply_overwrites_neither_a_newer_poem_nor_a_composition(visit):
    studio = visit("/#/translate")
    page = studio.page
    release = studio.hold("/v1/translate", lambda: studio.translate("The rain.", "Chinese"))
    studio.translate("The moon.", "Chinese")
    expect(page.locator(".original")).to_have_text("The moon.")
    release()
    expect(page.locator(".original")).to_have_text("The moon.")

    studio.plain_draft(1).fill("月")
    release = studio.hold("/v1/translate", studio.button("Style again").click)
    studio.plain_draft(1).press("End")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "liang", "selectionStart": 5, "selectionEnd": 5}
    )
    release()
    keyboard.send("Input.insertText", {"text": "亮"})
    expect(studio.plain_draft(1)).to_have_value("月亮")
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
    studio.translate("\n".join(rows), "English")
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
        studio.translate("The autumn rain makes me miss my home.", "Classical verse")
    expect(studio.page.locator(".adaptation")).to_contain_text("not a translation")
    studio.button("Polish this one").click()
    studio.shows(adapted.value.json()["text"])


def test_a_key_is_asked_for_and_remembered(visit, serve):
    key = "a-key-of-sixteen-characters"
    with serve(LIANZI_API_KEYS=key) as server:
        studio = visit("/#/translate", server=server)
        page = studio.page
        studio.translate("The moon.", "Portuguese")
        page.get_by_role("dialog").press("Escape")
        studio.button("This server needs an API key").click()
        page.get_by_label("API key", exact=True).fill("wrong")
        studio.button("Use this key").click()
        expect(page.get_by_role("dialog")).to_contain_text("did not accept")
        studio.audit()
        page.get_by_label("API key", exact=True).fill(f" {key} ")
        studio.button("Use this key").click()
        expect(page.locator(".original")).to_have_text("The moon.")
        expect(page.get_by_role("alert")).to_have_count(0)
        page.reload()
        studio.translate("The sea.", "Portuguese")
        expect(page.locator(".original")).to_have_text("The sea.")
    studio.forgive_failed_requests()


def test_finish_shares_a_correction_that_was_never_styled(visit):
    studio = visit("/#/translate")
    studio.translate(POEM, "Portuguese")
    studio.plain_draft(2).fill("Nem eu, nem tu.")
    studio.button("Finish").click()
    assert studio.save()["text"].split("\n")[1] == "Nem eu, nem tu."
    studio.button("Delete from the server").click()
    expect(studio.page.get_by_role("dialog")).to_contain_text("Your draft stays")
    studio.button("Keep").click()

    studio.link("Drafts").click()
    studio.button("Delete").click()
    studio.page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(studio.page.locator(".slips a")).to_have_count(1)
    studio.page.locator(".slips a").click()
    studio.button("Delete from the server").click()
    expect(studio.page.get_by_role("dialog")).to_contain_text("no other copy")


def test_translating_again_asks_and_keeps_the_corrections(visit):
    studio = visit("/#/translate")
    studio.translate(POEM, "Portuguese")
    studio.plain_draft(2).fill("Nem eu, nem tu.")
    studio.button("Translate").click()
    studio.button("Keep").click()
    expect(studio.plain_draft(2)).to_have_value("Nem eu, nem tu.")
    studio.translate("The moon.", "Portuguese")
    studio.button("Translate again").click()
    expect(studio.page.locator(".original")).to_have_text("The moon.")
    studio.link("Drafts").click()
    studio.page.get_by_role("link", name="Who has seen").click()
    expect(studio.plain_draft(2)).to_have_value("Nem eu, nem tu.")


def test_each_tab_has_its_own_translation(visit):
    first = visit("/#/translate")
    first.translate(POEM, "Portuguese")
    first.plain_draft(2).fill("Nem eu, nem tu.")
    second = first.tab("/#/translate")
    second.translate("The moon.", "Chinese")
    second.plain_draft(1).fill("月亮")
    first.page.reload()
    expect(first.plain_draft(2)).to_have_value("Nem eu, nem tu.")
    first.page.goto(second.page.url)
    expect(first.plain_draft(1)).to_have_value("月亮")


def test_a_corrected_numeral_keeps_its_own_line(visit):
    studio = visit("/#/translate")
    studio.translate("I\nThe moon is bright.\n\nII\nThe sea is dark.", "Chinese")
    lines = studio.page.locator(".rendered span")
    expect(lines).to_have_count(4)
    before = lines.all_text_contents()
    studio.plain_draft(1).fill("其一")
    studio.plain_draft(3).fill("其二")
    with studio.page.expect_response("**/v1/translate"):
        studio.button("Style again").click()
    expect(studio.page.locator(".outcome")).to_have_attribute("aria-busy", "false")
    expect(lines).to_have_text(["其一", before[1], "其二", before[3]])


def echo(route):
    """Stands in for the engine, which would take minutes over a very long poem."""
    rows = [row for row in route.request.post_data_json["text"].split("\n") if row]
    lines = [{"stanza": 1, "source": row, "draft": row, "text": row} for row in rows]
    reply = {"source": "en", "target": "pt", "engine": "online", "notes": [], "lines": lines}
    route.fulfill(json=reply)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(["汉皇重色思倾国，御宇多年求不得。" * 15] * 4),
        "山高水长" * 300,
        "the wind blows, " * 400,
    ],
    ids=["paragraphs", "unpunctuated", "one sentence"],
)
def test_a_long_poem_is_split_by_its_words(visit, text):
    studio, sent = visit("/#/translate"), []
    studio.page.on("request", lambda r: r.post_data and sent.append(r.post_data_json["text"]))
    studio.page.route("**/v1/translate", echo)
    studio.translate(text, "Portuguese")
    expect(studio.button("Finish")).to_be_enabled()
    assert "".join("".join(sent).split()) == "".join(text.split())
    assert max(map(count_words, sent)) <= MOST_WORDS


def test_a_poem_too_long_to_share_can_be_copied_and_saved(visit):
    studio = visit("/#/translate")
    page, text = studio.page, "\n".join(f"The wind {'blows and ' * 9}ends {n}." for n in range(100))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.route("**/v1/translate", echo)
    studio.translate(text, "Portuguese")
    studio.button("Copy").wait_for()
    expect(studio.button("Finish")).to_be_enabled()
    studio.button("Copy").click()
    studio.button("Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == text
    studio.button("Finish").click()
    expect(page.get_by_role("dialog")).to_contain_text("10,000 characters")
    with page.expect_download() as download:
        page.get_by_role("dialog").get_by_role("button", name="Save as a file").click()
    assert download.value.path().read_text("utf-8") == f"{text}\n"


@pytest.mark.parametrize(
    ("heading", "verse", "target", "author"),
    [
        ("The Wind\nby Christina Rossetti\n\n", POEM, "Chinese", "Christina Rossetti"),
        ("静夜思\n李白\n", "床前明月光，疑是地上霜。\n举头望明月，低头思故乡。", "English", "李白"),
    ],
    ids=["English", "Chinese"],
)
def test_title_and_author_go_from_the_source_to_the_work(visit, heading, verse, target, author):
    studio = visit("/#/translate")
    studio.translate(heading + verse, target)
    studio.plain_draft(1).fill("A title")
    lines = studio.page.locator(".rendered span").all_text_contents()
    studio.button("Finish").click()
    work = studio.save()
    assert (work["title"], work["author"]) == ("A title", author)
    assert list(filter(None, work["text"].split("\n"))) == lines[2:]
