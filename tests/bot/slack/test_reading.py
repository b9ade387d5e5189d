"""What a message says once Slack's own notation is taken off."""

import pytest

from bot.conversation.phrases import phrase_of
from bot.slack.reading import text_of


@pytest.mark.parametrize("opening", ["<@B>: ", "<@B>:", "<@B> , ", "<@B> ：", "<@B>，", "<@B> : ", "<@B|bot>: "])
def test_punctuation_after_the_mention_is_dropped(opening):
    assert text_of({"text": f"{opening}quick: why?"}, "B") == "quick: why?"


@pytest.mark.parametrize(
    ("text", "phrase"), [(":+1:", "praise"), ("<@B> :octagonal_sign:", "stop"), ("<@B>: :-1: ok", "rejection")]
)
def test_emoji_that_opens_a_message_keeps_its_meaning(text, phrase):
    assert phrase_of(text_of({"text": text}, "B")) == phrase
