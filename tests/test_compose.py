import re
from pathlib import Path

import pytest
import yaml

from bot.settings import load_settings, variable


@pytest.mark.parametrize("field", ["model_concurrency", "model_rate", "search_rate", "share_of_slack_rate"])
def test_workers_together_keep_to_the_pace_of_one_process(field):
    compose = yaml.safe_load((Path(__file__).parents[1] / "compose.yml").read_text(encoding="utf-8"))
    service, name = compose["services"]["footnote"], variable(field)

    default = re.fullmatch(rf"\$\{{{name}:-(.+)\}}", service["environment"][name])[1]

    each = getattr(load_settings({name: default}), field)
    assert each * service["deploy"]["replicas"] == getattr(load_settings({}), field)
