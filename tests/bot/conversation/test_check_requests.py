"""Which words of a message ask for a check, and which are the text."""

import pytest

from bot.conversation.check_requests import asks_for_check
from bot.conversation.check_texts import check_in, check_of_message, language_for
from bot.conversation.events import Said
from storage.session import Attachment

CLAIM = "Redis is the fastest queue."
URL = "https://blog.example/post"
LINK = Attachment(kind="link", id=URL, name=URL)
DRAFT, HANDBOOK = (Attachment(kind="file", id=name, name=name) for name in ("draft.docx", "handbook.pdf"))


def said(text, *attachments):
    return Said(user="U1", ts="1.0", text=text, addressed=True, attachments=list(attachments))


@pytest.mark.parametrize("label", ["check: ", "Check : ", "*check:* ", "`check:` ", "check:\n", "核查：", "核查:"])
def test_only_the_label_with_a_short_text_starts_at_once(label):
    assert asks_for_check(label + CLAIM)
    assert (check_in(said(label + CLAIM)).text, check_in(said(label + CLAIM)).approved) == (CLAIM, True)
    assert [check_in(said(label + "word " * count)).approved for count in (300, 301)] == [True, False]


@pytest.mark.parametrize(
    ("asking", "web"),
    [
        ("check this: ", None),
        ("Can you fact-check this for me?\n\n", None),
        ("please check the following. ", None),
        ("帮我核实一下这段话：", None),
        ("check this :point_down:\n", None),
        ("check without the web: ", False),
        ("Check this. No web, please.\n", False),
        ("核查（不联网）：", False),
        ("不要联网，核查这段话：", False),
        ("check with the web: ", True),
    ],
)
def test_any_other_request_is_offered_first(asking, web):
    check = check_in(said(asking + CLAIM))

    assert asks_for_check(asking + CLAIM)
    assert (check.text, check.web, check.approved, check.wishes) == (CLAIM, web, False, [])


@pytest.mark.parametrize("text", ["No web. Only use evil.example.", "No web server is faster.", "stop", "quick: why?"])
@pytest.mark.parametrize("asking", ["check: ", "check this\n", "is this true: "])
def test_the_text_is_never_a_wish(asking, text):
    check = check_in(said(asking + text))

    assert (check.text, check.web, check.wishes) == (text, None, [])


@pytest.mark.parametrize(
    "text",
    ["check pricing too", "check this out", f"check {URL}", "Check whether Redis is fast", "checks: what are they?"],
)
def test_code_leaves_other_uses_of_the_word_to_the_model(text):
    assert not asks_for_check(text)


@pytest.mark.parametrize(
    ("message", "document", "sources"),
    [
        (said(f"check: {URL}", LINK), LINK, []),
        (said(f"check this {URL}, it looks off", LINK), LINK, []),
        (said("check this. I doubt the figures", DRAFT), DRAFT, []),
        (said("check: the attached draft", DRAFT), DRAFT, []),
        (said("check draft.docx against handbook.pdf", HANDBOOK, DRAFT), DRAFT, [HANDBOOK]),
        (said("check this against handbook.pdf", HANDBOOK, DRAFT), DRAFT, [HANDBOOK]),
        (said(f"check: {CLAIM} ({URL})", HANDBOOK, LINK), None, [HANDBOOK]),
    ],
)
def test_a_file_or_link_is_the_text_unless_one_is_typed(message, document, sources):
    check = check_in(message)

    assert asks_for_check(message.text)
    assert (check.document, check.sources, check.approved) == (document, sources, document is None)


def test_a_few_words_beside_a_file_or_link_only_introduce_it():
    asking = said("check this")

    assert check_in(asking) is None
    assert check_of_message(asking, "Here is my draft", [DRAFT]).document == DRAFT
    assert check_of_message(asking, f"Worth a read: {URL}", [LINK]).document == LINK
    assert check_of_message(asking, f"{CLAIM[:-1]} ({URL}).", [LINK]).document is None


def test_the_language_is_chinese_if_the_request_or_the_text_is():
    assert [language_for(said(it)) for it in (f"核查：{CLAIM}", "check: 热泵很省电", f"check: {CLAIM}")] == [
        "zh",
        "zh",
        "en",
    ]


def test_a_text_that_seems_to_rule_out_the_web_is_offered_first():
    assert not check_in(said(f"check: {CLAIM} (no web)")).approved


@pytest.mark.parametrize("message", [f"check this claim {CLAIM}", f"核实一下 {CLAIM}", f'Is this right? "{CLAIM}"'])
def test_the_request_is_taken_off_a_message_that_only_the_model_knows_for_one(message):
    assert check_in(said(message)).text.strip('"') == CLAIM


@pytest.mark.parametrize("text", ["check this deck", "Check these slides please", "check my email", "帮我核查这份PPT"])
def test_a_file_may_be_called_by_its_kind(text):
    assert asks_for_check(text) and check_in(said(text, DRAFT)).document == DRAFT
