"""The scripted model ignores instructions, so only this test notices a change to them."""

from tests.pipeline.prompting.snapshot import rendered, stored


def test_the_prompts_are_those_that_were_reviewed():
    now, before = rendered(), stored()

    changed = sorted(name for name in now.keys() | before.keys() if now.get(name) != before.get(name))

    assert not changed, "Run `python -m tests.pipeline.prompting.snapshot`, and review what it changes."
