"""Small webs for the desk, on which a run takes a moment."""

from bot.sandbox.tavily import Page

SEATS = "What does a vendor charge per seat?"
PRICE = "The vendor Acme charges $4 per seat."
BILL = r"B = \min(n p, c)"
VENDORS = f"""# What each vendor charges per seat

## Prices

{PRICE} The vendor Birch charges $5 to $9 per seat.

| Vendor | Price per seat | SSO support |
|---|---|---|
| Acme | $4 | Yes |
| Birch | $9 | No |

## Teams

The vendor counts a seat for each of 20 editors and 15 viewers.

## The bill

The vendor caps the charge per seat with this rule.

$$ {BILL} $$

## Ordering

A vendor adds a seat at no charge with one command.

```sh
acme seats add
```
"""


def page(site, text, title="What a vendor charges per seat", **fields):
    return Page(url=f"https://{site}/", title=title, text=text, **fields)


def vendors():
    return [page("prices.example", VENDORS)]
