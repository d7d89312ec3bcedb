"""Read models that are pure functions of the log: state, status, story and history."""
