import pytest

from bot.sandbox.samples import sample_pages
from pipeline.clients.search.walls import is_wall
from pipeline.values.outline import Scope

MENU = "\n".join(f"* [{name}](https://site.example/{name}?from={'x' * 300})" for name in ["Home", "News", "Jobs"] * 9)
WALLS = [
    "Verify you are human",
    "Just a moment...\n\nEnable JavaScript and cookies to continue",
    "# shop.example\n\nVerifying you are human. This may take a few seconds.\n\nshop.example needs to review the "
    "security of your connection before proceeding.\n\nRay ID: `8f3a1c`\n\nPerformance & security by Cloudflare",
    "# Sorry, you have been blocked\n\nYou are unable to access shop.example\n\n## Why have I been blocked?\n\nThis "
    "website is using a security service to protect itself from online attacks. The action you just performed "
    "triggered the security solution.\n\nYou can email the site owner to let them know you were blocked.",
    "Our systems have detected unusual traffic from your computer network. Please try your request again later.",
    "Sorry, we just need to make sure you’re not a robot.",
    "Please verify that you are a human to continue.",
    "Access Denied\n\nYou don't have permission to access this server.\n\nReference #18.2d3",
    f"{MENU}\n\n**Sign in to continue**\n\nEmail\nPassword\nBy continuing, you agree to our Terms of Service.",
    "You must be logged in to view this page.",
    "Log in or sign up to continue reading",
    "请完成安全验证",
    "请验证您是真人",
    "正在验证您是否是真人。这可能需要几秒钟时间。\n\n继续之前，shop.example 需要先检查您的连接的安全性。",
    "## 环境异常\n\n当前环境异常，完成验证后即可继续访问。\n\n去验证",
    "百度安全验证\n\n网络不给力，请稍后重试\n\n返回首页\n\n问题反馈",
    "为了保障正常访问，请拖动下方滑块完成拼图",
    f"{MENU}\n\n登录后查看全文\n\n登录即表示同意用户协议和隐私政策",
    "请先登录",
    "Something went wrong. Retry Please enable JavaScript and reload to continue",
]
PAGES = [
    "Otters hold hands.",
    "Are you a human resources manager? Payroll closes on the 25th.",
    "验证码是一种区分人和程序的测试，完成安全验证后才能访问网站，"
    "早期多用扭曲的字母，后来改用滑块和行为评分，因为程序的识别率超过了人。",
    'A CAPTCHA asks you to verify you are human. Most show a box that says "I\'m not a robot".',
    "# Verify you are human\n\nThe box that bears these words scores the way a pointer moves. It replaced distorted "
    "letters, which programs had learned to read better than people do. Sites pay for it by the thousand checks, and "
    "farms of workers solve them for less.",
    "验证码用来区分人和程序。常见的提示是“请完成安全验证”。",
    "# 人机验证\n\n人机验证通过分析鼠标轨迹来区分真人和程序。"
    "早期的方案使用扭曲的字母，后来程序的识别率超过了人，网站便改用行为评分。",
    "| Plan | Price |\n|---|---|\n"
    + "".join(f"| Tier {number} | ${number}0 |\n" for number in range(9))
    + "\nSign in to see more",
    "The pump ran for 1,200 hours. " * 10 + "\n\nSubscribe to continue reading.",
    "Access denied\n\n```sql\nGRANT ALL ON shop.* TO ann;\n```",
    "首页\n登录\n注册\n\n今日停水。",
]


@pytest.mark.parametrize("text", WALLS, ids=range(len(WALLS)))
def test_a_bot_check_or_sign_in_wall_is_recognised(text):
    assert is_wall(text)


def test_a_page_that_tells_of_walls_or_ends_in_one_is_a_page():
    assert [text for text in [*PAGES, *(page.text for page in sample_pages())] if is_wall(text)] == []


async def test_behind_a_wall_the_excerpt_is_used_and_marked(canned, new_search, accounts):
    results = [
        {"url": "https://a.example", "title": "Otters", "raw_content": WALLS[0], "content": "Otters hold hands."},
        {"url": "https://b.example", "title": "安全验证", "raw_content": "请完成安全验证", "content": "水獭会牵手。"},
        {"url": "https://c.example", "title": "Just a moment...", "raw_content": WALLS[1], "content": WALLS[1]},
    ]
    canned.replies = [(200, {"results": results})]

    pages = await new_search(base_url=canned.url).search("otters", 5, Scope(), accounts.meter)

    assert [(page.title, page.text, page.excerpt_only) for page in pages] == [
        ("Otters", "Otters hold hands.", True),
        ("https://b.example", "水獭会牵手。", True),
    ]


async def test_a_link_to_a_wall_is_unread(canned, new_search, accounts):
    canned.replies = [(200, {"results": [{"url": "https://a.example", "raw_content": "Sign in to continue"}]})]

    read = await new_search(base_url=canned.url).extract(["https://a.example"], Scope(), accounts.meter)

    assert read.pages == []
    assert [(link.url, "sign-in" in link.error) for link in read.failures] == [("https://a.example", True)]
