"""The sandbox's web page: one person's chat with the bot, through the Slack stand-in."""

from bot.sandbox.page.server import add_page

__all__ = ["add_page"]
