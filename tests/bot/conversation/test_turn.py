from bot.conversation.turn import Changes
from storage.session import Session


def test_every_change_that_type_checks_is_to_a_field_of_the_session():
    assert Changes.__annotations__.keys() <= Session.model_fields.keys()
