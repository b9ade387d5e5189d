"""Tells a bot check or a sign-in wall from the page that it stands in front of.

A wall is short, makes a demand of the reader, and says little else. An article about walls only quotes the demand.
"""

import re
from itertools import accumulate

from pipeline.sources.tokens import count_tokens

LONGEST_WALL = 4_000
"""Characters, with a site's menus and without the addresses of their links."""
OTHER_TOKENS = 40
"""How much a wall may say besides its demand and the usual notices."""
PROSE_TOKENS = 8
"""A shorter piece with no full stop is taken for a menu entry or a button."""

_DEMANDS = (
    r"(verify|verifying|confirm|prove)( that)? you('re| are) (a |not a )?(human|robot|bot|real person)",
    r"(are you|i'm not|i am not) a (human|robot|bot)\W*$|making sure you('re| are) not a bot|press (&|and) hold",
    r"(just a moment|one moment, please|access denied|403 forbidden)\W*$|attention required|pardon our interruption",
    r"checking (your browser|if the site connection)|performing security verification",
    r"(complete|solve) (the|this) (security check|captcha|challenge|puzzle)|(enter|type) the characters you see",
    r"(enable|turn on) (javascript|js|cookies)\b.{0,60}(to (continue|proceed|run|view|use)|ad blocker)",
    r"you('ve| have) been blocked|access to this page has been denied",
    r"(our systems|we)('ve| have) detected unusual (traffic|activity)",
    r"we (just )?need to (make sure|verify|confirm)( that)? you('re| are) (a |not a )?(human|robot|bot)",
    r"(you (must|need to|have to) (be )?)?"
    r"(sign(ed)?[ -]?(in|up)|log(ged)?[ -]?in|subscribe|register|create a.{0,8} account)"
    r"( or [\w -]{1,25})? to (continue|keep reading|(view|read|see|access) (this|more|the (full|rest|page|content)))",
    r"(sign[ -]?in|log[ -]?in|authentication) required\W*$|this (content|article|page) is (only )?(for|available to) "
    r"(subscribers|members|registered)",
    r"(正在)?(验证|确认|证明)[您你](是否)?(是|不是|为)(真人|人类|机器人)|正在(检查|验证)[您你]的浏览器|正在进行安全验证",
    r"(完成|进行|通过)(下方|以下|下列)?的?(安全|人机|滑块)?验证(码)?(后|以|即可|$)|(百度)?(安全|人机|访问)验证$|稍候\W*$",
    r"(向右)?(拖动|滑动|按住)(下方|左边)?滑块|输入(下方|图中)?的?验证码(以|后)?继续|(当前)?(网络|访问)?环境(存在)?异常",
    r"[您你]的(访问|请求|操作)(过于频繁|存在异常|已?被(拒绝|拦截))",
    r"(系统)?[检监]测到[您你].{0,20}异常|访问被拒绝$",
    r"[您你]?(需要)?先?(登录|登陆|注册|订阅)(/注册|或注册)?(后|以|即可)(才能|才可|方可|即可|可以?)?(继续|查看|阅读|浏览|访问)",
    r"([您你]需要|请)先?登录|(启用|开启) ?javascript.{0,20}继续",
)
_DEMAND = re.compile(rf"(please,? |sorry, |to continue,? (please )?|抱歉|请先?)?({'|'.join(_DEMANDS)})")
_NOTICE = re.compile(
    r"ray id|reference (id|#)|ip address|security (of your connection|service|solution|by)|few seconds|waiting for"
    r"|your (browser|request|computer|network|account)|enable (javascript|cookies)|site owner|this (block|page)"
    r"|triggered|(have an|forgot your) (account|password)|terms of (service|use)|privacy policy|cookie policy"
    r"|all rights reserved|©"
    r"|[您你]的?(浏览器|连接|网络|请求)|几秒|(用户|服务)协议|隐私(政策|保护)|版权所有|icp|[没已]有[账帐]号"
)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n|\[\.\.\.\]|(?<=\w) (?=please )")
_MARKS = " \t\r#*_->"


def is_wall(text: str) -> bool:
    if len(text) > LONGEST_WALL * 10:
        return False
    text = _LINK.sub(r"\1", text).lower().replace("’", "'")
    if len(text) > LONGEST_WALL or "```" in text:
        return False
    sentences = [sentence.strip(_MARKS) for sentence in _SENTENCE_END.split(text)]
    said = accumulate(_content_tokens(sentence) for sentence in sentences if not _demands(sentence))
    return all(tokens <= OTHER_TOKENS for tokens in said) and any(map(_demands, sentences))


def _demands(sentence: str) -> bool:
    """Chinese joins with commas what English writes as separate sentences."""
    clauses = sentence.rstrip("。！").split("，")
    return count_tokens(sentence) <= OTHER_TOKENS and any(map(_DEMAND.match, clauses))


def _content_tokens(sentence: str) -> int:
    tokens = count_tokens(sentence)
    is_content = tokens >= PROSE_TOKENS or sentence.startswith("|") or sentence.endswith((".", "。"))
    return tokens if is_content and not _NOTICE.search(sentence) else 0
