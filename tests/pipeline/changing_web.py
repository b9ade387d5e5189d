"""A small market of help desks, and six things that can happen to its pages between two visits."""

from dataclasses import replace
from datetime import date

from bot.sandbox.tavily import Page

QUESTION = "Compare Acme and Birch as a help desk for a small support team"
TOPICS = "Help desk prices", "Help desk features and limits"
ACME, BIRCH, REVIEW = "https://acme.example/plans", "https://birch.example/plans", "https://desk-review.example/trial"

PRICE, NEW_PRICE = (f"The Acme help desk costs ${dollars} per agent per month." for dollars in (19, 24))
FEATURE = "The Birch help desk includes phone support on every plan."
WITHDRAWN = "The Birch help desk no longer includes phone support on any plan."
WORDING = "In the trial, a small support team set up the Acme help desk in 2 days."
REWORDED = "Setting up the Acme help desk took a small support team just 2 days during our trial."
RIVAL = "Cedar is a new help desk for a small support team, and costs $9 per agent per month."


def pages():
    acme = f"""# Acme help desk plans

## Prices

{PRICE} Yearly billing lowers the price of the help desk by 10%.

## Features

The Acme help desk includes email, live chat and a knowledge base. Its API allows 300 requests per minute.
"""
    birch = f"""# Birch help desk plans

## Prices

The Birch help desk costs $15 per agent per month. A support team pays for at least 3 agents.

## Features

{FEATURE}

## Limits

The Birch help desk limits attachments to 20 MB, and keeps closed tickets for 5 years.
"""
    review = f"""# Acme and Birch on trial as a help desk

## Setting up

{WORDING} The Birch help desk took 6 days, because its features have to be set up one by one.

## Daily work

Agents closed 31 tickets a day with the Acme help desk and 27 with the Birch help desk.
"""
    return [
        Page(url=ACME, title="Acme help desk plans", text=acme),
        Page(url=BIRCH, title="Birch help desk plans", text=birch),
        Page(url=REVIEW, title="Acme and Birch on trial as a help desk", text=review),
    ]


def edited(web, old, new):
    assert any(old in page.text for page in web)
    return [replace(page, text=page.text.replace(old, new)) for page in web]


def with_rival(web, today: date, url="https://tool-news.example/cedar"):
    text = f"# Cedar launches a help desk\n\n{RIVAL} It imports tickets from Acme and Birch.\n"
    return [*web, Page(url=url, title="Cedar launches a help desk", text=text, published=today)]


CHANGES = {
    "no change": lambda web, today: web,
    "a new price": lambda web, today: edited(web, PRICE, NEW_PRICE),
    "a withdrawn feature": lambda web, today: edited(web, FEATURE, WITHDRAWN),
    "a new rival": with_rival,
    "a rewording": lambda web, today: edited(web, WORDING, REWORDED),
    "a dead link": lambda web, today: [page for page in web if page.url != REVIEW],
}
