"""The pipeline that turns the log into replies, logs, exports and recaps.

1. Redact. `projections.visibility` turns each event into one of `records`, which holds only what
   its audience may know. No later stage receives the state, so none can disclose a secret.
2. Split. `sections` marks where game sessions, encounters and phases start and end.
3. Group. `grouping` combines an entry's records into `groups`, like an attack with its dice.
4. Format. `formatters` makes a sentence when `text` is read, and `recap` summarizes a section.

To narrate a new event type, register a formatter for it, and list its public fields in
`visibility.allow_list`. If its sentence needs the state, add a record class and its builder.
"""

from decklog.projections.narrative import formatters as formatters  # registers them
