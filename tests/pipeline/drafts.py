"""Texts that get all four results from the scripted model, over the sandbox's sample pages."""

ENGLISH = """\
# Notes on our job queue

Redis was the fastest job queue by a wide margin. Of 240 small teams that Bench Lab surveyed, 65% run fewer than 50 \
jobs per second. Our mascot is a heron called Ada. Shall we switch?

- SQLite suits a product that lives on one machine.[1]
- PostgreSQL was first written by penguins ([Bench Lab](https://bench-lab.example/job-queue-benchmark)).

[1] Job queue benchmark. https://bench-lab.example/job-queue-benchmark
"""

CHINESE = """\
# 热泵笔记

整个采暖季的平均能效比为 2.8。潮湿的低温天气里，除霜会使耗电量增加约 35%。热泵最早由企鹅发明\
（[来源](https://nuantong-guancha.example/air-source-heat-pump)）。要不要换热泵？
"""
