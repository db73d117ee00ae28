"""Profiles, scores, results, bans and secrets."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Column, Double, Integer, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "profiles",
        Column("game", Text, primary_key=True),
        Column("account", Text, primary_key=True),
        Column("nick", Text, nullable=False),
        Column("rating", Double),
        Column("games", Integer, nullable=False),
        Column("state", JSON),
        Column("preferences", JSON),
    )
    op.create_index("profiles_by_rating", "profiles", ["game", "rating", "account"])
    op.create_table(
        "scores",
        Column("game", Text, primary_key=True),
        Column("period", Text, primary_key=True),
        Column("account", Text, primary_key=True),
        Column("score", BigInteger, nullable=False),
    )
    op.create_index("scores_by_score", "scores", ["game", "period", "score", "account"])
    op.create_table(
        "tallies", Column("id", Text, primary_key=True), Column("closed_at", Double, nullable=False)
    )
    op.create_index("tallies_by_time", "tallies", ["closed_at"])
    op.create_table(
        "results",
        Column("id", Text, primary_key=True),
        Column("game", Text, nullable=False),
        Column("ended_at", Double, nullable=False),
        Column("details", JSON, nullable=False),
        Column("ratings", JSON),
    )
    op.create_table(
        "bans",
        Column("kind", Text, primary_key=True),
        Column("value", Text, primary_key=True),
        Column("reason", Text, nullable=False),
        Column("expires_at", Double),
    )
    op.create_table("secrets", Column("name", Text, primary_key=True), Column("value", Text, nullable=False))
