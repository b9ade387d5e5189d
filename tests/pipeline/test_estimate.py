import pytest

from pipeline.estimate import estimate
from pipeline.values.shape import Deliverable, Shape
from tests.pipeline.desk import QUEUES


@pytest.fixture
def estimate_for(desk):
    desk.approve(QUEUES, *"ABCDEFGHIJ", kind="comparison")

    def estimate_for(count=4, **shape):
        outline = desk.outline.model_copy(
            update={"shape": Shape(**shape), "sub_topics": desk.outline.sub_topics[:count]}
        )
        return estimate(outline.sub_topics, desk.brief, outline, desk.model, desk.search)

    return estimate_for


async def test_the_estimate_grows_with_the_outline_but_its_time_does_not(estimate_for):
    small, large = estimate_for(2), estimate_for(10)

    assert large.usage.input_tokens > 2 * small.usage.input_tokens
    assert (small.usage.credits, large.usage.credits) == (16, 80)
    assert large.minutes <= small.minutes


async def test_the_estimate_follows_the_length(estimate_for):
    quick, brief, standard, thorough = (estimate_for(length=it) for it in ("quick", "brief", "standard", "thorough"))

    assert quick.usage.tokens < brief.usage.tokens < standard.usage.tokens < thorough.usage.tokens
    assert quick.usage.credits < brief.usage.credits == standard.usage.credits < thorough.usage.credits
    assert quick.minutes < standard.minutes < thorough.minutes


async def test_a_stated_length_and_each_deliverable_are_priced(estimate_for):
    table = Deliverable(name="Prices", form="table")

    assert estimate_for(size=1_500).usage.tokens < estimate_for(size=9_000).usage.tokens
    assert estimate_for().usage.model_calls + 1 == estimate_for(deliverables=[table]).usage.model_calls
