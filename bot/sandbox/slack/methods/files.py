"""files.*: the first and third steps of an upload, and what Slack says of a file."""

import mimetypes
from pathlib import PurePosixPath
from urllib.parse import quote

from bot.sandbox.calls import Json
from bot.sandbox.slack.errors import Arguments, SlackError
from bot.sandbox.slack.installation import TEAM
from bot.sandbox.slack.methods.chat import place_in_thread, publish
from bot.sandbox.slack.workspace import File, Upload, Workspace


def get_upload_url(workspace: Workspace, arguments: Arguments) -> Json:
    if not workspace.uploads_enabled:
        raise SlackError("file_uploads_disabled")
    if not int(arguments["length"]):
        raise SlackError("missing_argument")
    file_id = workspace.new_id("F")
    workspace.uploads[file_id] = Upload(arguments["filename"], int(arguments["length"]))
    return {"upload_url": f"{workspace.url}/upload/v1/{file_id}", "file_id": file_id}


def complete_upload(workspace: Workspace, arguments: Arguments) -> Json:
    """Its reply lacks the `ts` of the message that shares the files, as Slack's may."""
    files = [_uploaded(workspace, entry) for entry in arguments["files"]]
    if channel_id := arguments.get("channel_id"):
        channel = workspace.joined(channel_id)
        if channel.archived:
            raise SlackError("posting_to_channel_denied")
        body = {"text": arguments.get("initial_comment", ""), "files": [describe(workspace, file) for file in files]}
        body |= place_in_thread(channel, arguments, "posting_to_channel_denied")
        publish(workspace, channel, body | {"subtype": "file_share", "upload": True}, Arguments())
    for file in files:
        workspace.files[file.id] = file
        del workspace.uploads[file.id]
    return {"files": [describe(workspace, file) for file in files]}


def info(workspace: Workspace, arguments: Arguments) -> Json:
    if arguments["file"] not in workspace.files:
        raise SlackError("file_not_found")
    return {"file": describe(workspace, workspace.files[arguments["file"]])}


def describe(workspace: Workspace, file: File) -> Json:
    folder = f"{workspace.url}/files-pri/{TEAM}-{file.id}"
    return {
        "id": file.id,
        "name": file.name,
        "title": file.title or file.name,
        "mimetype": mimetypes.guess_type(file.name)[0] or "application/octet-stream",
        "filetype": PurePosixPath(file.name).suffix[1:].lower(),
        "size": len(file.content),
        "mode": "hosted",
        "is_external": False,
        "file_access": "visible",
        "url_private": f"{folder}/{quote(file.name, safe='')}",
        "url_private_download": f"{folder}/download/{quote(file.name, safe='')}",
    }


def _uploaded(workspace: Workspace, entry: Json) -> File:
    upload = workspace.uploads.get(entry["id"])
    if upload is None or upload.content is None:
        raise SlackError("file_not_found")
    return File(entry["id"], upload.name, upload.content, entry.get("title") or "")
