import pytest
from playwright.sync_api import expect

from tests.browser import PHONE


@pytest.mark.parametrize("screen", [{"width": 1280, "height": 720}, PHONE], ids=["wide", "phone"])
def test_the_first_screen_has_the_three_questions_and_the_example(page, screen):
    page.set_viewport_size(screen)
    page.goto("/")
    questions = page.locator(".questions li")
    expect(questions).to_contain_text(["encoded?", "behave", "use what it encodes?"])
    for each in (*questions.all(), page.locator("#example")):
        box = each.bounding_box()
        assert box["y"] + box["height"] <= screen["height"]
    for link in page.locator(".site-links a").all():
        assert page.request.get(link.get_attribute("href")).ok
