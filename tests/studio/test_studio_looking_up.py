"""Looking up words, rhyme phrases and sources, in their tab and beside a draft."""

import re

import pytest
from playwright.sync_api import expect

DRAFT = "白日依山尽，秋风忆莼鲈。\n明月窗前满，□□水上楼。"


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_word_leads_to_its_precedents_and_a_rhyme_to_its_phrases(visit, screen):
    studio = visit("/#/lookup", screen)
    page = studio.page
    studio.link("Words").click()
    page.get_by_label("A word, such as 明月").fill("明月")
    page.keyboard.press("Enter")
    expect(page.locator(".precedents li").first).to_contain_text("唐 · 王维《山居秋暝》")
    expect(page.locator(".precedents li").last).to_contain_text("<b>题壁</b>")
    studio.audit()
    page.locator(".terms a", has_text="清风").click()
    expect(page.get_by_text("No indexed poem has this word.")).to_be_visible()

    page.goto("/#/lookup/rhyme/pingshui/舟")
    boat = page.locator(".ending").first
    expect(boat).to_contain_text("孤舟")
    page.get_by_label("Tones").select_option(label="仄平")
    expect(boat).to_contain_text("小舟")
    expect(boat).not_to_contain_text("孤舟")
    page.get_by_label("Show senses").check()
    expect(boat.locator("dl")).to_contain_text("boat")
    studio.button("Show more").click()
    expect(page.locator(".ending")).to_have_count(20)
    studio.audit()


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_the_margin_names_sources_and_offers_words_that_fit(visit, screen):
    studio = visit("/#/edit", screen)
    page = studio.page
    studio.write(DRAFT)
    page.get_by_text("Known lines and allusions").click()
    expect(page.locator("details.beside")).to_contain_text("王之涣《登鹳雀楼》")
    expect(page.locator("details.beside")).to_contain_text("莼鲈之思")

    studio.write(blank := "晚风吹小院，新月上疏篱。\n白日花阴静，□□过水迟。")
    studio.cell(4, 1).click()
    studio.button("One character more").click()
    answers = page.get_by_role("group", name="Set against 白日").get_by_role("button")
    expect(answers.first).to_be_visible()
    studio.audit()
    answers.first.click()
    filled = studio.changed_from(blank)
    assert re.fullmatch(blank.replace("□", r"\w"), filled)
    expect(page.locator(".verdict")).to_contain_text("Regular")

    studio.cell(4, 5).click()
    rhymes = page.get_by_role("group", name="Rhyme phrases")
    expect(rhymes.get_by_role("button").first).to_be_visible()
    expect(page.get_by_role("group", name="Set against")).to_have_count(0)
    rhymes.get_by_role("button").first.click()
    assert studio.changed_from(filled)[:-3] == filled[:-3]
    expect(page.locator(".verdict")).to_contain_text("Regular")
