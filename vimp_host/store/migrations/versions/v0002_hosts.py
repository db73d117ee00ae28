"""Hosts, and the rooms that they offer each other."""

from alembic import op
from sqlalchemy import JSON, Column, Double, LargeBinary, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "hosts",
        Column("id", Text, primary_key=True),
        Column("lobby", Text, nullable=False),
        Column("place", Text, nullable=False),
        Column("expires_at", Double, nullable=False),
        Column("status", JSON, nullable=False),
        Column("rooms", JSON, nullable=False),
    )
    op.create_table(
        "offers",
        Column("id", Text, primary_key=True),
        Column("host", Text, nullable=False),
        Column("expires_at", Double, nullable=False),
        Column("parcel", LargeBinary, nullable=False),
        Column("answer", JSON),
    )
