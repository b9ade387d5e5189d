"""Sends one request to /chat/completions, and turns each way in which it can fail into one of our errors."""

import os

import openai

from pipeline.clients.keys import check_key
from pipeline.clients.model.completions import NO_COMPLETION, Choice, Completion
from pipeline.clients.model.config import ModelConfig
from pipeline.clients.model.refusals import refusal
from pipeline.clients.model.thinking import Parameters
from pipeline.clients.retries import PassingFault, retry_after, within
from pipeline.clients.wire import check_address

PATH = "/chat/completions"
ESSENTIAL_HEADERS = ("authorization", "content-type")
UNPARSED = "Failed to parse input at pos"
"""How llama.cpp reports a reply of its model that is off the schema. That is a malformed reply, not an outage."""


class Endpoint:
    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self._client = openai.AsyncOpenAI(
            base_url=config.base_url,
            # Given no key, the SDK would send this server the one in OPENAI_API_KEY.
            api_key=config.api_key or "none",
            max_retries=0,
            timeout=openai.Timeout(None, connect=10),
        )
        headers: dict[str, str | openai.Omit] = dict.fromkeys(_ambient_headers(), openai.omit)
        headers["Authorization"] = f"Bearer {self._client.api_key}"
        self._options = openai.RequestOptions(headers=headers)

    def check_settings(self) -> None:
        check_address("model", self._config.base_url)
        check_key("model", self._client.api_key)

    async def send(self, body: Parameters, chunks: list[Completion]) -> Completion:
        """A stream's chunks are added to `chunks` as they come, so that the caller can count them if it breaks off."""
        async with within(self._config.deadline):
            try:
                return await (self._stream(body, chunks) if body["stream"] else self._whole(body))
            except openai.APIStatusError as error:
                if error.status_code == 500 and UNPARSED in str(error.body):
                    return Completion(choices=[Choice()])
                wait = retry_after(error.response.headers)
                raise refusal(error.status_code, error.body, self._config, wait) from None
            except openai.APIConnectionError:
                raise PassingFault(f"The connection to {self._client.base_url.host} failed.") from None
            except openai.APIError as error:
                # An error in the middle of a stream, which has no status of its own.
                return Completion.joining([*chunks, Completion.model_validate({"error": error.body})])

    async def close(self) -> None:
        await self._client.close()

    async def _whole(self, body: Parameters) -> Completion:
        # `chat.completions.create` does little more than this, and imports hundreds of types on its first call.
        reply = await self._client.post(PATH, cast_to=bytes, body=body, options=self._options)
        # A server that can only stream may do so unasked.
        events = [line.removeprefix(b"data:").strip() for line in reply.splitlines() if line.startswith(b"data:")]
        if events:
            return Completion.joining([Completion.read(event) for event in events if event != b"[DONE]"])
        return Completion.read(reply)

    async def _stream(self, body: Parameters, chunks: list[Completion]) -> Completion:
        stream = await self._client.post(
            PATH, cast_to=object, body=body, options=self._options, stream=True, stream_cls=openai.AsyncStream[object]
        )
        async with stream:
            try:
                async for chunk in stream:
                    chunks.append(Completion.model_validate(chunk))
            except ValueError:
                raise PassingFault(NO_COMPLETION) from None
        return Completion.joining(chunks)


def _ambient_headers() -> list[str]:
    """The headers that the SDK fills from its own variables, which may be meant for another provider."""
    custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    return [
        "OpenAI-Organization",
        "OpenAI-Project",
        *(name for name in custom if name.lower() not in ESSENTIAL_HEADERS),
    ]
