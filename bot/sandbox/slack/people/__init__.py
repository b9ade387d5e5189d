"""Playing the people of the workspace. `slack` is `Services().slack`, and the constants are in `bot.sandbox.slack`.

Starting a thread, as REQUESTER (or COLLEAGUE, SIBLING, OUTSIDER, any "U..." id) in PUBLIC (PRIVATE, GROUP_DM, SHARED):

    thread = await slack.mention(text, user=, channel=, files={"a.csv": b"..."}, forwarded="text", raw=False)
    thread = await slack.dm(text, user=, ...)
    thread = await slack.say(text, user=, channel=, ...)         no mention
    thread = await slack.mention_as_workflow(text, bot=, channel=)   REQUESTER acts in it
    home = await slack.open_home(user)                           .text, .links, .blocks

Text is given as typed, and is escaped and linked as Slack's client would. `<@U...>` stays a mention; `raw=True` sends
text untouched. Each action returns once the app has acknowledged it, or has failed to (it is offline, or 3 s passed).

In a thread:

    message = await thread.reply(text, user=, mention=False, files=, broadcast=, forwarded=, raw=)
    await thread.reply_as_other_bot(text), thread.reply_as_workflow(text, bot=)
    await thread.delete()
    thread.root, .ts, .channel, .user (who began it, and acts in it unless `user=` says otherwise)
    thread.messages (everyone's), .bot_messages, .ephemerals, .files (the bot's: .name, .content, .text), .transcript

Waiting for the bot. Each takes `within=` seconds, and fails with the transcript and the calls that Slack refused:

    message = await thread.wait_for(text or predicate, after=message)     the newest of the bot's that fits
    message = await thread.wait_for_button(action_id, after=message)
    message = await thread.wait_for_ephemeral(text="")
    file = await thread.wait_for_file(".pdf")
    names = await thread.wait_for_reaction(to=message)                    to the root unless `to=` is given
    found = await thread.until(lambda: ...), or slack.until(lambda: ...)

A message is a copy of how it stood when it was looked at, so a click on an old copy is a stale click:

    message.text (all that is visible), .notification, .links, .actions (the action ids), .options, .blocks, .body
    message.ts, .user, .from_bot, .only_for, .files, .reactions, .pings, .deliveries
    message.now (a fresh copy), .history (every version)
    click = await message.click(action_id, user=, value=)         a Delivery: .acked, .ack_seconds
    click = await message.give_feedback(positive=True, user=)     one of its `feedback_buttons`
    await message.use_shortcut(callback_id, user=)                a Delivery
    await message.pick(label or value, ..., action_id=, user=)    radio buttons, checkboxes and menus
    message.fill(text, action_id=, user=)                         a text box
    modal = await message.open_modal(action_id, user=)            .text, .links, .blocks, .is_open, .errors
    await modal.submit(text), modal.close()
    await message.edit(text), message.redeliver(), message.unfurl()

The workspace:

    slack.messages_to(user)                                      the bot's messages in that person's DM
    slack.pings, slack.unfurls                                   whom the bot notified; what Slack would have fetched
    slack.add_channel(kind="channel", shared=False)              its id
    slack.channel(id).archived, .has_bot; slack.workspace.uploads_enabled, .trigger_lifetime
    slack.app.scopes, .events, .shortcuts                        filled from the manifest
    slack.workspace.enterprise, slack.deliverer.dead_addresses   a Grid; new socket addresses that never work
    slack.rates.time_scale, .refused
    slack.deliverer.deliveries, .connections, .ack_deadline, .retry_delays, .request_url (deliver over HTTP)
    await slack.wait_for_connections(count), slack.refresh_connections(), slack.drop_connections()
    slack.calls, .calls_to(), .fail(), .hold(), .delay           as on every stand-in
"""
