"""The SQL schema. `entries` is the source of truth; snapshots and summaries can be rebuilt."""

from sqlalchemy import Column, ForeignKey, Integer, MetaData, String, Table, Text

FORMAT_VERSION = 1  # stored in the only row of `version`

metadata = MetaData()

version = Table("decklog_version", metadata, Column("version_num", String(32), primary_key=True))

campaigns = Table(
    "decklog_campaigns",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("chosen", Integer, nullable=False),  # the campaign with the highest value is the default
    # The latest entry's number and checksum. The chain alone cannot detect a lost last entry.
    Column("head", Integer, nullable=False),
    Column("checksum", Text, nullable=False),
)


def _create_campaign_column() -> Column[int]:
    return Column("campaign", Integer, ForeignKey(campaigns.c.id), primary_key=True)


def _create_key_column(name: str) -> Column[int]:
    return Column(name, Integer, primary_key=True, autoincrement=False)


entries = Table(
    "decklog_entries",
    metadata,
    _create_campaign_column(),
    _create_key_column("number"),
    # Copied from the body of an undo, redo or amendment, so that queries need not decode it.
    Column("correction", Text),
    Column("target", Integer),
    Column("checksum", Text, nullable=False),
    Column("body", Text, nullable=False),
)

snapshots = Table(
    "decklog_snapshots",
    metadata,
    _create_campaign_column(),
    _create_key_column("version"),
    _create_key_column("number"),
    Column("checksum", Text, nullable=False),
    Column("body", Text, nullable=False),
)

summaries = Table(
    "decklog_summaries",
    metadata,
    _create_campaign_column(),
    _create_key_column("version"),
    _create_key_column("number"),  # the block's first entry
    # The highest game session and encounter numbers that start in the block, or 0.
    Column("session", Integer, nullable=False),
    Column("encounter", Integer, nullable=False),
    Column("checksum", Text, nullable=False),
    Column("body", Text, nullable=False),
)

# Raw SQL, because a partial `Index` imports the dialect of every database that it names.
INDEXES = [
    "CREATE INDEX decklog_corrections ON decklog_entries (campaign, number, target, correction) "
    "WHERE target IS NOT NULL",
    "CREATE INDEX decklog_landmarks "
    "ON decklog_summaries (campaign, version, number, session, encounter)",
]
