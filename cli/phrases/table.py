"""Each phrase's pattern, and the command that it stands for. The first match applies.

In a pattern, `a|b` is either word, `[a]` is optional, and `{slot}` is a value of a type in
`slots.py`; a final digit distinguishes two of one type. Options that a pattern does not list are
passed on. A command can also have `{verb}`, the first word; `{party_ship}`; and `{slot_ship}`, the
ship of a gunner, a boarder or an engine. A tuple means that the phrase is ambiguous: it is refused,
with those commands.
"""

type Templates = str | tuple[str, ...]

PHRASES: dict[str, Templates] = {
    # Attacks
    "attack {ship} crew|hands {words}": ("crew disable {ship} COUNT", "crew lose {ship} COUNT"),
    "hit|strike {name} {number} times for {amount} [total] [damage]": (
        "damage {name} {amount} --reason {number} hits"
    ),
    "hit|strike {name} {roll} [for] {roll2}": "attack {name} {roll} {roll2}",
    "hit|strike|hurt|wound {names} [for] {amount} {words}": "damage {names} {amount} {words}",
    "hit|strike {name} --miss": "attack {name} --miss",
    "hit {name}": "attack {name} --hit",
    "shoot {person} {words}": "attack {person} {words} --ranged",
    "shoot {ship} {words} --by {person}": "attack {ship} {words} --ranged --by {person}",
    "miss {text}": "attack {text} --miss",
    "crit {name} [for] {roll}": "attack {name} --crit --damage {roll}",
    "crit {text}": "attack {text} --crit",
    "attack {name} nat20|n20 {roll}": "attack {name} --hit --damage {roll}",
    "attack {name} nat20|n20": "attack {name} --hit",
    "attack {name} nat1|n1": "attack {name} --miss",
    "attack|shoot {name} {words} with|using {text}": "attack {name} {words} --weapon {text}",
    "attack|hit|strike|shoot {name} with|using {label} for {amount} [damage]": (
        "damage {name} {amount} --item {label}"
    ),
    "attack|charge {name} for {amount} [damage]": "{verb} {name} --hit --damage {amount}",
    "attack {name} {roll} for {roll2}": "attack {name} {roll} {roll2}",
    "attack {ship} {part} {words}": "attack {ship} {words} --at {part}",
    "grab|grapple {ship} --part|--at|--target {part}": "grapple {ship} --reason by the {part}",
    "grab|grapple {ship} [by] [the] {part}": "grapple {ship} --reason by the {part}",
    "grab|grapple [the] {part} of {ship}": "grapple {ship} --reason by the {part}",
    # Damage and healing
    "channel [positive] [energy] [for] {amount} at|on|to {living}": (
        "heal {living} {amount} --spell channel energy"
    ),
    "channel negative [energy] [for] {amount} at|on|to {living}": (
        "damage {living} {amount} --spell channel negative energy"
    ),
    "channel [positive|negative] [energy] [for] {amount} at|on|to {people}": (
        "damage {people} {amount} --spell channel energy",
        "heal {people} {amount} --spell channel energy",
    ),
    "channel [positive] energy": "cast channel energy",
    "damage|heal {names} for|by {text}": "{verb} {names} {text}",
    "damage|heal|repair {ship} {part} {words}": "{verb} {ship} {words} --part {part}",
    "damage|heal|repair {ship} {amount} [to] [the] {part}": "{verb} {ship} {amount} --part {part}",
    "damage|heal {ship} {amount} {text} to [the] {part}": (
        "{verb} {ship} {amount} {text} --part {part}"
    ),
    "damage {people} {number} {ability} [damage]": "condition add {people} {ability} {number}",
    "damage|heal {amount} {words} to {names}": "{verb} {names} {amount} {words}",
    "damage|heal {amount} {words} --to|--at|--target {names}": "{verb} {names} {amount} {words}",
    "damage {people} {amount} {words} --half": "damage {people} {amount} {words} --half {people}",
    # A save whose outcome is typed is not rolled. The players read the reason, so it has no DC.
    "damage|roll {text} {outcome}": "{verb} {text} {outcome}",
    "damage|roll {text} --dc {number} {outcome}": "{verb} {text} --dc {number} {outcome}",
    "damage {text} --save {save} {outcome}": "damage {text} --save {save} {outcome}",
    "damage {people} {text} --save {save} --dc {number} --fail|--failed": (
        "damage {people} {text} --reason failed a {save} save"
    ),
    "damage {people} {text} --save {save} --dc {number} --pass|--passed": (
        "damage {people} {text} --half {people} --reason made a {save} save"
    ),
    "damage {people} {text} --save {save} --fail|--failed": (
        "damage {people} {text} --reason failed a {save} save"
    ),
    "damage {people} {text} --save {save} --pass|--passed": (
        "damage {people} {text} --half {people} --reason made a {save} save"
    ),
    "damage {people} {text} --fail|--failed": "damage {people} {text} --reason failed the save",
    "damage {people} {text} --pass|--passed": "damage {people} {text} --half {people}",
    "take {names} {amount} {words}": "damage {names} {amount} {words}",
    "lose {ship} {number} crew|hands|men|sailors": "crew lose {ship} {number}",
    "lose {names} {amount} hp": "damage {names} {amount}",
    "damage {ship} crew|hands {number}": "crew disable {ship} {number}",
    "repair {ship} all|full|fully": "repair {ship}",
    "hp {person} {number}": ("damage {person} AMOUNT", "person set {person} --hp-now {number}"),
    # Deaths and conditions
    "kill|drown {number} crew|hands [of] [on] {ship}": "crew lose {ship} {number}",
    "kill|drown {ship} crew|hands {number}": "crew lose {ship} {number}",
    "crew lose {text} --killed|--dead": "crew lose {text}",
    "dead|die|destroy {people}": "kill {people}",
    "drown {people}": "kill {people} --reason drowned",
    "coup [de] [grace] {people}": "kill {people}",
    "coup-de-grace {people}": "kill {people}",
    "{affliction} {names} {duration}": "condition add {names} {affliction} {duration}",
    "knock {people} out": "condition add {people} unconscious",
    "knock {people} down|prone": "condition add {people} prone",
    "knock out {people}": "condition add {people} unconscious",
    "stand [up] {people}": "condition end {people} prone",
    "wake [up] {people}": "condition end {people} asleep",
    "dismiss|unsummon {people}": "condition end {people} summoned",
    "cure|dispel|end|remove|clear {borne_condition}": "condition end {borne_condition}",
    "condition {names} {label} --end|--remove|--off": "condition end {names} {label}",
    "set {names} on fire": "condition add {names} on fire",
    "extinguish|douse {names}": "condition end {names} fire",
    "put out [the] [fire] [on] {names}": "condition end {names} fire",
    "release|free|escape|ungrapple|break-free {grappled}": "condition end {grappled} grappled",
    "break-free {restrained}": "condition end {restrained} restrained",
    "revive|raise|resurrect {person}": ("heal {person} AMOUNT", "person set {person} --hp-now N"),
    "down|drop {person}": ("damage {person} AMOUNT", "condition add {person} unconscious"),
    "drop {label} --by {person}": "condition end {person} {label}",
    "throw|push|knock|wash|pull|drag|move {people} overboard": "complication overboard {people}",
    "push {person} {words}": "bull-rush {person} {words}",
    # Spells and checks
    "cast {text} at|on self|themselves|himself|herself {words} --by {person}": (
        "cast {text} at {person} {words} --by {person}"
    ),
    # These four give an amount the form that the next rows read.
    "cast {text} at|on {names} [for] [dealing] {amount} {words}": (
        "cast {text} --at {names} --for {amount} {words}"
    ),
    "cast {text} --at|--on {names} for {text2}": "cast {text} --at {names} --for {text2}",
    "cast {text} for {amount} {words} at|on|to {names}": (
        "cast {text} --at {names} --for {amount} {words}"
    ),
    "cast {text} for {amount} {words} --at|--on {names}": (
        "cast {text} --at {names} --for {amount} {words}"
    ),
    "cast {text} --at {names} --for {number} {time_unit}": (
        "condition add {names} {text} for {number} {time_unit} --spell {text}"
    ),
    "cast {text} --at {names} --for {amount} healing|healed": (
        "heal {names} {amount} --spell {text}"
    ),
    "cast {text} --at {names} --for {amount} {words} damage|dmg": (
        "damage {names} {amount} {words} --spell {text}"
    ),
    "cast {text} --at {names} --for {amount} {damage_type}": (
        "damage {names} {amount} {damage_type} --spell {text}"
    ),
    "cast {healing_spell} --at {living} --for {amount} [hp]": (
        "heal {living} {amount} --spell {healing_spell}"
    ),
    "cast {damaging_spell} --at {names} --for {amount} [hp]": (
        "damage {names} {amount} --spell {damaging_spell}"
    ),
    "cast {text} --at {names} --for {amount} {words}": (
        "damage {names} {amount} --spell {text}",
        "heal {names} {amount} --spell {text}",
    ),
    "cast {text} for {number} {time_unit}": "cast {text} --reason for {number} {time_unit}",
    "cast {text} for {amount} {words}": (
        "damage NAME {amount} --spell {text}",
        "heal NAME {amount} --spell {text}",
    ),
    "cast {text} --at|--on self|themselves|himself|herself --by {person}": (
        "cast {text} --at {person} --by {person}"
    ),
    "cast {text} --at|--on|--target {names} --damage {text2}": (
        "damage {names} {text2} --spell {text}"
    ),
    "cast {text} --at|--on|--target {names} --heal {text2}": "heal {names} {text2} --spell {text}",
    "cast {text} --at|--on|--target {people} --save {text2}": (
        "save {people} {text2} --spell {text}"
    ),
    "cast {text} --fail|--failed|--miss": "cast {text} --reason failed",
    "cast {text} --countered|--counterspelled": "cast {text} --reason countered",
    "cast {text} --fizzle|--fizzles|--fizzled": "cast {text} --reason fizzled",
    "summon|conjure {text} --by {person}": "person add {text} --summoned-by {person}",
    "person add {text} --for|--rounds|--duration {number} rounds": (
        "person add {text} --rounds {number}"
    ),
    "condition {text} --for|--rounds|--duration {number} {text2}": (
        "condition {text} for {number} {text2}"
    ),
    "condition {text} by|from {names} {duration}": "condition {text} {duration} --by {names}",
    "condition {text} by|from {names} for {number}": (
        "condition {text} --rounds {number} --by {names}"
    ),
    "condition {text} for {number}": "condition {text} --rounds {number}",
    "condition [add] {word} on {names} {duration}": "condition add {names} {word} {duration}",
    "person add {text} --ship {ship}": "person add {ship} {text}",
    "fail [a] [the] [his] [her] [their] {save} [save] --by {people}": (
        "save {people} {save} --failure"
    ),
    "pass|make [a] [the] [his] [her] [their] {save} [save] --by {people}": (
        "save {people} {save} --success"
    ),
    "{save} [save] {people} {words}": "save {people} {save} {words}",
    "save {save} {people} {words}": "save {people} {save} {words}",
    "{concentration_save} [save] {words} --by {people}": "save {people} concentration {words}",
    "{concentration_save} [save] {people} {words}": "save {people} concentration {words}",
    "save {person} {concentration_check} {words}": "roll concentration {words} --by {person}",
    "check|skill|roll {person} {skill} {words}": "roll {skill} {words} --by {person}",
    "check|skill {skill} {person} {words}": "roll {skill} {words} --by {person}",
    "check|skill {text} --by {person}": "roll {text} --by {person}",
    "roll [for] initiative|init {words}": "initiative {words}",
    "initiative|init {named_rolls}": "initiative {named_rolls}",
    "roll {title} {notation}": "roll {notation} {title}",
    "{skill} {words} --by {person}": "roll {skill} {words} --by {person}",
    "bluff|diplomacy|intimidate {person} {words}": ("roll {verb} {words} --by NAME",),
    "{skill} {person} {words}": "roll {skill} {words} --by {person}",
    # Engines and ships
    "fire {ship} [a] [her] {broadside} at|on {name}": "volley {ship} --target {name}",
    "fire {ship} [a] [her] {broadside}": "volley {ship}",
    "fire {ship} {hand_weapon} at|on {ship2}": "crew-fire {ship} --target {ship2}",
    "fire {ship} {hand_weapon} --at|--target {ship2}": "crew-fire {ship} --target {ship2}",
    "fire {ship} {hand_weapon} at|on {ship2} {text}": (
        "crew-fire {ship} --target {ship2}",
        "damage NAMES AMOUNTS --by {ship}",
    ),
    "fire {ship} {hand_weapon} at|on {people} for {amount} [damage]": (
        "damage {people} {amount} --by {ship} --item {hand_weapon}"
    ),
    "fire {ship} {hand_weapon}": "crew-fire {ship}",
    "fire {ship} {hand_weapon} {text}": ("crew-fire {ship}", "damage NAMES AMOUNTS --by {ship}"),
    "fire {text} --at {name}": "fire {text} --target {name}",
    "volley {words} --at {name}": "volley {words} --target {name}",
    "fire {ship} at|on {name}": "volley {ship} --target {name}",
    "fire {person} {words} --by {person2}": "attack {person} {words} --ranged --by {person2}",
    "fire {ship} {text} at {name} {words}": "fire {ship} {text} {words} --target {name}",
    "fire {engine} {words} --by {gunner}": "fire {gunner_ship} {engine} {words} --by {gunner}",
    "fire {engine} {words}": "fire {engine_ship} {engine} {words}",
    "give-up {pursuer}": "give-up",
    "catch fire --by {names}": "condition add {names} on fire",
    "catch [up] [with] {ship} --by {pursuer}": "skip approach",
    "volley|broadside {ship} at|on {name}": "volley {ship} --target {name}",
    "volley {person} --by {gunner}": (
        "attack {person} --full --by {gunner}",
        "volley {gunner_ship} --target {person} --by {gunner}",
    ),
    "volley {person} --by {person2}": "attack {person} --full --by {person2}",
    "volley|broadside {person} --by {ship}": "volley {ship} --target {person}",
    "volley|broadside {ship} --by {ship2}": "volley {ship2} --target {ship}",
    "volley {person}": "volley --target {person}",
    "broadside {own_ship}": "volley {own_ship}",
    "broadside {ship}": ("volley {ship}", "volley --target {ship}"),
    "broadside {words}": "volley {words}",
    "reload|load {text} --by {known_names}": "note {known_names} reloads {text}",
    "reload {text}": "note Reload: {text}",
    "aim {ship} [at] {name}": "aim {ship} --target {name}",
    "ram|shear|grapple {ship} {ship2} {words}": "{verb} {ship2} {words} --by {ship}",
    "board|chase|engage {ship} --by {ship2}": "{verb} {ship2} {ship}",
    "board|chase|engage {other_ship}": "{verb} {party_ship} {other_ship}",
    "capsize {ships}": "condition add {ships} capsized",
    "aground|ground|beach {ships}": "condition add {ships} aground",
    "destroy|scuttle|wreck {ship}": "sink {ship}",
    "damage {ship} {amount} {words} --part {object}": (
        "damage {ship} {amount} {words} --object {object}"
    ),
    "damage {ship} {object} {amount} {words}": "damage {ship} {amount} {words} --object {object}",
    "destroy|sunder {name} [the] {object}": "damage {name} 0 --object {object} --destroy",
    "destroy|sunder [the] {object} of|on {name}": "damage {name} 0 --object {object} --destroy",
    "sunder [the] {object} --by {boarder}": (
        "damage {boarder_ship} 0 --object {object} --destroy --by {boarder}"
    ),
    "sunder [the] {object}": ("damage OWNER 0 --object {object} --destroy",),
    "strike colours|colors {ship}": "surrender {ship}",
    "flagship {idle_ship}": "note {idle_ship} is now the party's flagship.",
    "capture|take|seize {ship}": "prize {ship}",
    # Sides and turns
    "capture|imprison|arrest {people} --by {names}": "surrender {people} --by {names}",
    "capture|prisoner|imprison|arrest {people}": "person set {people} --prisoner",
    "take {people} prisoner": "person set {people} --prisoner",
    "release|free {prisoners}": "person set {prisoners} --freed",
    "release|free {person}": ("condition end {person} CONDITION", "leave {person}"),
    "leave {text} --fled|--flee": "leave {text}",
    "leave|flee|retreat|withdraw|join {names} [from] [the] fight|battle|combat|away": (
        "{verb} {names}"
    ),
    "surrender {names} to {names2}": "surrender {names} --by {names2}",
    "break-free {prisoners}": "person set {prisoners} --freed --reason escaped",
    "escape {prisoners} [from] [the] brig|cell|cells|chains|captivity": "break-free {prisoners}",
    "escape {prisoners}": ("person set {prisoners} --freed --reason escaped", "leave {prisoners}"),
    "escape {people}": "leave {people}",
    "abandon [the] ship --by {people}": "person set {people} --no-ship --reason abandoning ship",
    "flee|retreat|withdraw {retreat_aboard}": "note {retreat_aboard}",
    "flee|retreat|withdraw {people} to {ship}": (
        "person set {people} --ship {ship} --reason retreat"
    ),
    "hold [an|his|her|their] action|actions|turn|turns --by {people}": "delay {people}",
    "delay {bystander}": "note {bystander} delays.",
    "fight {listed_names} vs|vs.|v|versus|against {listed_names2}": (
        "fight {listed_names} --against {listed_names2}"
    ),
    "surprise {idle_foes}": "fight {idle_foes} --surprise {idle_foes}",
    "surprise {idle_foes} {names}": "fight {idle_foes} {names} --surprise {idle_foes}",
    "surprise {names} {idle_foes}": "fight {names} {idle_foes} --surprise {names}",
    "surprise {newcomers}": ("fight FOES --surprise {newcomers}",),
    "surprise {names} {names2}": "surprise {names}",
    "join {newcomers}": "fight {newcomers}",
    "move|transfer {people} [to] [aboard] [onto] {ship}": "person set {people} --ship {ship}",
    "board {people} {ship}": "person set {people} --ship {ship}",
    "board {ship} --by {people}": "person set {people} --ship {ship}",
    "person set {people} --ship none": "person set {people} --no-ship",
    "promote {person} [to] {text}": "person set {person} --role {text}",
    "hide {people}": "condition add {people} hiding",
    "cover {people}": "condition add {people} in cover",
    "ready {people} {words}": "ready {words} --by {people}",
    "turn {person}": "next {person}",
    "next round": ("next", "next NAME", "round"),
    "end fight|combat|battle|encounter|chase": "end",
    "end session": "session end",
    "start session {words}": "session start {words}",
    "win|victory|won {names} [the] [fight|battle]": "winner {names}",
    "win|victory|won": "winner party",
    # The clock and the ledger
    "rest {people} for {text}": "rest {people} --takes {text}",
    "rest long|overnight|night": "rest",
    "long rest": "rest",
    "rest short": "rest --short",
    "short rest": "rest --short",
    "short rest {people}": "rest {people} --short",
    "death save|saves {words} --by {person}": "stabilize {person} {words}",
    "death save|saves {words}": "stabilize {words}",
    "make|pass [a] [the] [his] [her] [their] death save --by {person}": (
        "stabilize {person} --success"
    ),
    "fail [a] [the] [his] [her] [their] death save --by {person}": "stabilize {person} --failure",
    "save {person} death {words}": "stabilize {person} {words}",
    "day {number} {words}": "time Day {number} {words}",
    "wait|travel|sail [for] {number} {text}": "time in {number} {text}",
    "weather {text}": "note Weather: {text}",
    "xp {people} {number}": "xp {number} --to {people}",
    "xp {number} [to] {people}": "xp {number} --to {people}",
    "pay {number} {coin} {label}": "spend {number} {coin} --reason {label}",
    "loot {text} --value|--worth {price}": "loot {text} {price}",
    "loot {text} worth {price}": "loot {text} {price}",
    "loot {quoted} {price}": "loot {quoted} {price}",
    "tally {person} {label} {number}": "tally {label} {number} --person {person}",
    "tally {ship} {label} {number}": "tally {label} {number} --ship {ship}",
    "tally {label} [for] [on] {person} {number}": "tally {label} {number} --person {person}",
    "tally {label} [for] [on] {ship} {number}": "tally {label} {number} --ship {ship}",
    "give {name} {text}": "give {text} --to {name}",
    "show|look|info|sheet|hp {name}": "status {name}",
    "show|look|hp": "status",
    "rename {ship} [to] {text}": "ship rename {ship} {text}",
    "rename {person} [to] {text}": "person rename {person} {text}",
    # Several names without commas, and a group whose plural equals its singular
    "damage|heal|temp-hp {names} {amount} {words}": "{verb} {names} {amount} {words}",
    "save {people} {save} {words}": "save {people} {save} {words}",
    "join|leave|flee|retreat {listed_names}": "{verb} {listed_names}",
    "kill|surrender|rescue|overboard {names}": "{verb} {names}",
    "cast {text} --at|--on|--target {names}": "cast {text} --at {names}",
    "cast {text} at|on {names}": "cast {text} --at {names}",
    "condition end {names} {text}": "condition end {names} {text}",
    "condition [add] {names} {label}": "condition add {names} {label}",
    "initiative|init {people} {words}": "initiative {people} {words}",
}

# What can be said of the `{subject}` of a sentence, after any linking verb.
STATES: dict[str, Templates] = {
    "dead|killed|slain": "kill {subject}",
    "destroyed": "destroy {subject}",
    "sunk": "sink {subject}",
    "[a] prisoner|prisoners|prize|captured": "capture {subject}",
    "taken prisoner": "capture {subject}",
    "[thrown|knocked|washed|pushed] overboard": "complication overboard {subject}",
    "[set] on fire": "condition add {subject} on fire",
    "knocked out|unconscious": "condition add {subject} unconscious",
    "knocked down|prone": "condition add {subject} prone",
    "break|breaks|broke free|loose|out": "break-free {subject}",
    "has|have|gain|gains|gained {bonus_label}": "condition add {subject} {bonus_label}",
    "no longer {label}": "condition end {subject} {label}",
    "aboard {ship}": "person set {subject} --ship {ship}",
    "[the] {role}": "person set {subject} --role {role}",
    "{state} {duration}": "condition add {subject} {state} {duration}",
    "{affliction} {duration}": "condition add {subject} {affliction} {duration}",
}
