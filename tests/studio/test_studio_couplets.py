"""A 对联 from the request to its poster, on a desktop and on a phone."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_from_a_line_to_answer_to_a_poster(visit, screen):
    studio = visit("/", screen)
    page = studio.page
    studio.choose("Couplet")
    page.get_by_label("Subject").fill("春节")
    page.get_by_label("Line to answer").fill("腊鼓声中，家家迎好岁")
    studio.button("Write").click()
    cards = page.locator(".candidates li")
    expect(cards).to_have_count(3)
    expect(cards.first.locator(".verse")).to_contain_text("腊鼓声中 家家迎好岁")
    banner = cards.first.locator(".title").text_content()
    studio.audit()

    studio.button("Polish this one").first.click()
    expect(page.locator(".verdict")).to_contain_text("Couplet")
    expect(page.locator(".sheet .line")).to_have_count(2)
    studio.write(f"上联：腊鼓声中，家家迎好岁\n下联：梅花香里，处处报春到\n横批：{banner}")
    expect(page.locator(".verdict")).to_contain_text("1 error")
    expect(page.locator(".couplet-banner")).to_contain_text(banner)
    studio.cell(2, 9).click()
    page.locator(".offers button").first.wait_for()
    page.locator(".offers button").first.click()
    expect(page.locator(".verdict")).not_to_contain_text("error")
    studio.audit()

    studio.button("Finish").click()
    work = studio.save()
    assert work["text"].startswith("上联：腊鼓声中，家家迎好岁\n下联：梅花香里，处处报春")
    assert work["text"].endswith(f"\n横批：{banner}")
