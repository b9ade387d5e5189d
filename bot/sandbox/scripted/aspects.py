"""The stock subtopics from which the stand-in builds every outline, and the words that it knows them by."""

from dataclasses import dataclass
from functools import cached_property

from pipeline.sources.terms import terms


@dataclass(frozen=True)
class Aspect:
    english: str
    chinese: str
    english_words: str
    chinese_words: str

    def name(self, language: str) -> str:
        return self.chinese if language == "zh" else self.english

    def words(self, language: str) -> list[str]:
        return (self.chinese_words if language == "zh" else self.english_words).split()

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(f"{self.english_words} {self.chinese_words}"))


PERFORMANCE = Aspect(
    "Performance", "性能表现",
    "performance throughput latency efficiency benchmark speed fastest faster handled reached",
    "性能 吞吐 延迟 能效 速度 效率",
)  # fmt: skip
COST = Aspect("Cost", "成本", "cost price pricing budget cheaper month", "成本 价格 费用 电费 预算")
RISKS = Aspect(
    "Reliability and risks", "可靠性与风险",
    "risks limits reliability failure lose lost crash durability cannot",
    "风险 可靠 限制 故障 丢失 缺点",
)  # fmt: skip
CHOICE = Aspect(
    "Which suits whom", "适用场景", "recommendation advice should suits worth choose", "建议 适合 选型 应该 值得"
)
WORKINGS = Aspect("How it works", "工作原理", "overview works approach method design", "原理 方法 概述 机制 方式")
OTHERS = (
    Aspect(
        "Set-up and operation", "部署与运维", "operation setup install configure maintenance", "运维 部署 安装 配置"
    ),
    Aspect("Scaling up", "扩展能力", "scale workers machines capacity growth", "扩展 规模 容量 多机"),
    Aspect("Tools and support", "工具与生态", "tools libraries support community", "工具 生态 支持 社区"),
    Aspect("Experience in the field", "实践经验", "experience survey trial production", "经验 实践 案例 生产"),
    Aspect("Recent changes", "最新进展", "recent release version update", "最新 版本 更新 进展"),
)
ALL = (PERFORMANCE, COST, RISKS, CHOICE, WORKINGS, *OTHERS)


def for_kind(kind: str) -> tuple[Aspect, ...]:
    """Ten, the likeliest first."""
    return (WORKINGS, PERFORMANCE, RISKS, COST, CHOICE, *OTHERS) if kind == "exploration" else ALL


def terms_of(topic: str) -> frozenset[str]:
    stock = next((aspect for aspect in ALL if topic in (aspect.english, aspect.chinese)), None)
    return stock.terms if stock else frozenset(terms(topic))
