"""The schema as it is today. A change here needs a migration. Times are seconds since the epoch."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, MetaData, Table, Text, text

metadata = MetaData()

sessions = Table(
    "sessions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("thread", Text, nullable=False, unique=True),
    Column("requester", Text, nullable=False, index=True),
    Column("state", Text, nullable=False),
    Column("working", Boolean, nullable=False, index=True),
    Column("attempt", Integer, nullable=False),
    Column("stopped_attempt", Integer, nullable=False, server_default="0"),
    Column("revision", Integer, nullable=False),
    Column("data", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False, index=True),
    Column("origin", Text, nullable=False, server_default="slack"),
    # Null unless the session is being watched.
    Column("visit_due", Double, index=True),
)

results = Table(
    "results",
    metadata,
    Column("session", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("data", Text, nullable=False),
)

ledger = Table(
    "ledger",
    metadata,
    Column("session", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("data", Text, nullable=False),
)

usage = Table(
    "usage",
    metadata,
    Column("session", Text, primary_key=True),
    Column("stage", Text, primary_key=True),
    Column("day", Text, primary_key=True, index=True),
    Column("model_calls", Integer, nullable=False),
    Column("input_tokens", Integer, nullable=False),
    Column("cached_tokens", Integer, nullable=False),
    Column("output_tokens", Integer, nullable=False),
    Column("searches", Integer, nullable=False),
    Column("credits", Double, nullable=False),
    Column("cost", Double, nullable=False),
    Column("unpriced_tokens", Integer, nullable=False),
)

inbox = Table(
    "inbox",
    metadata,
    Column("key", Text, primary_key=True),
    Column("thread", Text, nullable=False, index=True),
    # Null once it is handled. The key stays, so that a redelivery is recognised.
    Column("data", Text),
    Column("received_at", Double, nullable=False),
    Index(
        "ix_inbox_unhandled",
        "received_at",
        sqlite_where=text("data IS NOT NULL"),
        postgresql_where=text("data IS NOT NULL"),
    ),
)

outbox = Table(
    "outbox",
    metadata,
    Column("thread", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("data", Text, nullable=False),
    Column("closing", Text),
    Column("due", Text, index=True),
    Column("edits", Integer, nullable=False, server_default="0"),
    Column("receipt", Text),
    Column("channel", Text),
    Column("ts", Text),
    Column("due_since", Double, nullable=False),
)

notes = Table(
    "notes",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("number", Integer, nullable=False),
    Column("author", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("added_at", Double, nullable=False),
)

feedback = Table(
    "feedback",
    metadata,
    Column("session", Text, primary_key=True),
    Column("answer", Text, primary_key=True),
    Column("author", Text, primary_key=True),
    Column("positive", Boolean, nullable=False),
)

workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seen_at", Double, nullable=False),
)
