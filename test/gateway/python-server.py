"""A server on the Python SDK: over stdio, or with a port over HTTP on loopback."""

import sys
from typing import Annotated

import anyio
from mcp.server.mcpserver import Audio, Context, Elicit, MCPServer, Resolve
from mcp.types import Completion
from pydantic import BaseModel

server = MCPServer("python", log_level="ERROR")
cancelled = []


class Person(BaseModel):
    name: str


def ask_person() -> Elicit[Person]:
    return Elicit("Who are you?", Person)


@server.tool(description="Adds two numbers")
def add(a: int, b: int) -> int:
    return a + b


@server.tool(description="Makes a sound")
def sound() -> Audio:
    return Audio(data=b"RIFF", format="wav")


@server.tool(description="Greets the person")
def greet(person: Annotated[Person, Resolve(ask_person)]) -> str:
    return f"Hello, {person.name}"


@server.tool(description="Waits until it is cancelled")
async def wait(context: Context) -> str:
    await context.info("waiting")
    await context.report_progress(1)
    try:
        await anyio.sleep(100)
    finally:
        cancelled.append(True)
    return "done"


@server.tool(description="Counts the cancelled calls")
def count_cancelled() -> int:
    return len(cancelled)


@server.prompt(description="Asks for a review")
def review(code: str) -> str:
    return f"Review {code}"


@server.resource("notes://{day}", description="The notes of a day")
def notes(day: str) -> str:
    return f"Nothing on {day}"


@server.completion()
async def complete(ref, argument, context):
    return Completion(values=[day for day in ["monday", "friday"] if day.startswith(argument.value)])


if len(sys.argv) > 1:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
