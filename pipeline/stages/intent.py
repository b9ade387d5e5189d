"""Has the fast model read what a message asks for."""

from pydantic import BaseModel

from pipeline.clients.model.client import Model, Prompt
from pipeline.ledger.once import Meter
from pipeline.prompting import templates
from pipeline.prompting.material import Line, clip, fenced
from pipeline.values.intent import FileFormat, Intent, Reading, Situation


class Reply(BaseModel):
    intent: Intent
    formats: list[FileFormat] = []
    lifts: list[int] = []


async def read_intent(message: str, situation: Situation, model: Model, meter: Meter) -> Reading:
    share, steering = model.input_budget // 4, situation.steering
    sections: dict[str, list[Line]] = {
        "session": [{**situation.model_dump(exclude={"steering"}), "question": clip(situation.question, 200)}],
        "steering": [
            {"number": number, "instruction": clip(text, min(share // len(steering), 100))}
            for number, text in enumerate(steering.values(), 1)
        ],
        "message": [{"text": clip(message, share)}],
    }
    user = "\n\n".join(fenced(name, lines) for name, lines in sections.items() if lines)
    reply = await model.ask("fast", Prompt(templates.instructions("intent", None), user), Reply, meter)
    lifts = [id for number, id in enumerate(steering, 1) if number in reply.lifts]
    return Reading(intent=reply.intent, formats=reply.formats, lifts=lifts)
