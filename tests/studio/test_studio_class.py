"""A class's poems, from the files to the report."""

import pytest
from playwright.sync_api import expect

TOWER = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"
FAULTY = TOWER.replace("黄河", "黄水")


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_from_a_folder_to_a_printed_report(visit, tmp_path, screen):
    (folder := tmp_path / "homework").mkdir()
    table = f"姓名,题目,正文\n张三,登楼,{TOWER}\n李四,<b>望河,{FAULTY}\n"
    (folder / "class.csv").write_text(table, encoding="gb18030")
    (folder / "photo.jpg").write_bytes(b"\xff\xd8")
    studio = visit("/", screen)
    page, rows = studio.page, studio.page.locator(".results tbody tr")
    studio.link("Class").click()
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(rows).to_contain_text(["Regular", "1 error", "A .jpg file cannot be read"])
    page.get_by_text("Or paste poems").click()
    page.get_by_label("Or paste poems").fill(
        "江南好，风景旧曾谙。日出江花红胜火，春来江水绿如蓝。能不忆江南？"
    )
    studio.button("Add these").click()
    expect(rows.last).to_contain_text("忆江南")
    page.get_by_label("Assigned form").select_option(label="Quatrain of 5")
    studio.choose("Has errors 2")
    expect(rows).to_have_count(2)
    studio.audit()

    with page.expect_download() as table:
        studio.button("Table (CSV)").click()
    assert table.value.path().read_text("utf-8").startswith('\ufeff"No."')
    with page.expect_download() as report:
        studio.button("Report to print").click()
    report.value.save_as(saved := tmp_path / report.value.suggested_filename)
    printed = page.context.new_page()
    printed.goto(saved.as_uri())
    expect(printed.locator("#poem-2 h2")).to_have_text("<b>望河")
    assert printed.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert printed.pdf(format="A4").count(b"/Type /Page\n") == 4

    studio.button("<b>望河").click()
    expect(studio.cell(2, 2)).to_have_attribute("data-fault", "error")
    studio.audit()
    studio.button("Open as a new draft").click()
    studio.shows(FAULTY)
