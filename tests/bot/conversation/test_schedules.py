from datetime import UTC, datetime, time

import pytest

from bot.conversation.intents import known
from bot.conversation.schedules import read_schedule
from pipeline.values.intent import Situation
from storage.watch import Schedule

WEDNESDAY = datetime(2027, 3, 10, 12, tzinfo=UTC).timestamp()
REPORTED = Situation(state="done", has_report=True, watched=True)
SAID = {
    "watch this": "week 2 09:00",
    "Watch this every Monday": "week 0 09:00",
    "please watch it on Fridays at 5pm": "week 4 17:00",
    "monitor this every tue morning at 7:30": "week 1 07:30",
    "watch this daily at 12am": "day 0 00:00",
    "can you update the report every evening at 7?": "day 0 19:00",
    "check this every week": "week 2 09:00",
    "watch this once a month": "month 10 09:00",
    "watch this monthly on the 1st at 8.15am": "month 1 08:15",
    "watch this at the end of every month": "month 31 09:00",
    "keep it up to date, on the first day of each month": "month 1 09:00",
    "watch this daily at 9 UTC": "day 0 09:00 UTC",
    "watch this daily at 10:00 GMT+8": "day 0 10:00 Etc/GMT-8",
    "watch this every Sunday 6pm Asia/Tokyo": "week 6 18:00 Asia/Tokyo",
    "每周更新一次": "week 2 09:00",
    "每周一次更新": "week 2 09:00",
    "每周一更新一次": "week 0 09:00",
    "每周三下午三点半帮我更新一下": "week 2 15:30",
    "每个礼拜天晚上８点更新": "week 6 20:00",
    "每周五10点更新报告": "week 4 10:00",
    "每周五更新，10点": "week 4 10:00",
    "每周10点更新": "week 2 10:00",
    "每天中午12点更新。": "day 0 12:00",
    "每月十五号更新一次": "month 15 09:00",
    "每天凌晨12点更新": "day 0 00:00",
    "每天早上八点一刻更新": "day 0 08:15",
    "每天8点5分更新": "day 0 08:05",
    "每7天更新一次": "week 2 09:00",
    "每月第一天更新": "month 1 09:00",
    "每月月底更新": "month 31 09:00",
    "关注这份报告，每天北京时间早上8点": "day 0 08:00 Asia/Shanghai",
}
NOT_OFFERED = [
    "watch this hourly", "watch this every two weeks", "watch this every other Monday", "watch this twice a week",
    "watch this every weekday", "watch this every Monday and Thursday", "watch this on the first Monday of the month",
    "watch this monthly on the 32nd", "watch this daily at 25:00", "watch this daily at 9 UTC+5:30",
    "每两周更新一次", "每小时更新一次", "每周一、三更新", "每3天更新一次", "每季度更新一次", "每周一三五更新",
    "watch this daily except Sunday", "watch this daily for a month", "watch this weekly until the 15th",
    "每天更新，持续一个月",
]  # fmt: skip


@pytest.mark.parametrize(("text", "meant"), SAID.items())
def test_schedule_is_read_as_people_say_it(text, meant):
    schedule = read_schedule(text, "Europe/Berlin", WEDNESDAY)

    assert known(text, REPORTED).intent == "watch"
    assert (
        f"{schedule.every} {schedule.day} {schedule.at:%H:%M} {schedule.zone}".removesuffix(" Europe/Berlin") == meant
    )


@pytest.mark.parametrize("text", NOT_OFFERED)
def test_schedule_that_a_watch_cannot_keep_is_not_taken_for_another(text):
    assert read_schedule(text, "UTC", WEDNESDAY) is None


def test_todays_weekday_is_that_of_the_persons_zone_and_an_unknown_zone_is_utc():
    assert read_schedule("watch this", "Pacific/Auckland", WEDNESDAY).day == 3
    assert read_schedule("watch this", "../nowhere", WEDNESDAY).zone == "UTC"


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("stop watching this", "unwatch"),
        ("取消关注", "unwatch"),
        ("别再更新了", "unwatch"),
        ("stop the updates please", "unwatch"),
        ("make it daily at 8am", "watch"),
        ("改成每天早上8点", "watch"),
        ("改成每月成本", None),
        ("make it weekly costs, not monthly", None),
        ("Update the report.", "update"),
        ("更新报告", "update"),
        ("update the report with a part on pricing", None),
        ("watch out for vendor claims", None),
        ("track record of Redis?", None),
        ("每周都会更新吗？", None),
        ("关注一下成本", None),
    ],
)
def test_other_words_about_a_watch(text, intent):
    meaning = known(text, REPORTED)

    assert (meaning and meaning.intent) == intent


def runs(schedule, start, count):
    moment = datetime.fromisoformat(start).timestamp()
    return [f"{datetime.fromtimestamp(moment := schedule.next_after(moment), UTC):%m-%d %H:%M}" for _ in range(count)]


def test_each_day_has_one_run_when_the_clocks_skip_or_repeat_its_time():
    nightly = Schedule(every="day", at=time(2, 30), zone="Europe/Berlin")

    assert runs(nightly, "2027-03-26T12:00Z", 3) == ["03-27 01:30", "03-28 01:30", "03-29 00:30"]
    assert runs(nightly, "2027-10-29T12:00Z", 3) == ["10-30 00:30", "10-31 00:30", "11-01 01:30"]


def test_short_month_has_its_run_on_its_last_day_and_the_next_is_not_moved():
    assert runs(Schedule(every="month", day=30), "2028-01-01T00:00Z", 3) == [
        "01-30 09:00",
        "02-29 09:00",
        "03-30 09:00",
    ]


def test_cancelling_an_update_that_is_on_offer_does_not_end_the_watch():
    assert known("取消更新", REPORTED.model_copy(update={"state": "reviewing"})) is None
