"""Invented 5e creatures, in each layout. `REAVER_BLOCKS` all describe the same one."""

REAVER_2014 = """Kelp Reaver
Medium humanoid (merfolk), chaotic evil
Armor Class 15 (shell mail)
Hit Points 45 (7d8 + 14)
Speed 30 ft., swim 40 ft.
STR DEX CON INT WIS CHA
16 (+3) 13 (+1) 14 (+2) 8 (−1) 10 (+0) 12 (+1)
Saving Throws Con +4, Wis +2
Skills Perception +2, Stealth +5
Damage Vulnerabilities fire
Damage Resistances cold
Damage Immunities lightning
Condition Immunities prone
Senses darkvision 60 ft., passive Perception 12
Languages Aquan
Challenge 2 (450 XP)
Magic Resistance. The reaver has advantage on saving throws against spells.
Slick Hide. The reaver can squeeze through a porthole.
Actions
Multiattack. The reaver makes three attacks: one with its bite and two with its gaff.
Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d4 + 3) piercing damage \
plus 3 (1d6) cold damage.
Gaff. Melee Weapon Attack: +5 to hit, reach 10 ft., one target. Hit: 7 (1d8 + 3) slashing damage, \
and the target is grappled (escape DC 13).
Brine Jet (Recharge 5–6). Each creature in a 20-foot line must make a DC 12 Dexterity saving \
throw, taking 10 (3d6) acid damage on a failed save, or half as much damage on a successful one.
"""
REAVER_2024_PDF = """Kelp Reaver
Medium or Small Humanoid (Merfolk), Chaotic Evil
AC 15 Initiative +1 (11)
HP 45 (7d8 + 14)
Speed 30 ft., Swim 40 ft.
MOD SAVE MOD SAVE MOD SAVE
S tr 16 +3 +3 Dex 13 +1 +1 Con 14 +2 +4
Int 8 −1 −1 WIS 10 +0 +2 Cha 12 +1 +1
Skills Perception +2, Stealth +5 Vulnerabilities Fire
Resistances Cold
Immunities Lightning;
Prone
Senses Darkvision 60 ft.; Passive Perception 12
Languages Aquan CR 2 (XP 450; PB +2)
Traits
Magic Resistance. The reaver has Advantage on saving
throws against spells.
Slick Hide. The reaver can squeeze through a porthole at no cost in
Hit Points. It leaves a stain.
Actions
Multiattack. The reaver makes one Bite attack and two
Gaff attacks.
Bite. Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d4 +
12 System Reference Document 5.2.1
3) Piercing damage plus 3 (1d6) Cold dam-
age.
Gaff. Melee Attack Roll: +5, reach 10 ft. Hit: 7 (1d8 + 3) Slash-
ing damage, and the target is grappled (escape DC 13).
Brine Jet (Recharge 5–6). Dexterity Saving Throw: DC 12, each
creature in a Line. Failure: 10 (3d6) Acid damage. Success: Half damage.
"""
_MARKDOWN_ENTRIES = (
    REAVER_2014[REAVER_2014.index("Magic Resistance") :]
    .replace("Actions", "### Actions")
    .replace("Gaff.", "***Gaff.***")
    .replace("Bite.", "***Bite*** .")
    .replace("Melee Weapon Attack:", "*Melee Weapon Attack:*")
    .replace("Hit:", "*Hit:*")
)
_MARKDOWN_FIELDS = """**Saving Throws** :: Con +4, Wis +2
**Skills** :: Perception +2, Stealth +5
**Damage Vulnerabilities** :: fire
**Damage Resistances** :: cold
**Damage Immunities** :: lightning
**Condition Immunities** :: prone
**Challenge** :: 2 (450 XP) {{bonus **Proficiency Bonus** +2}}
"""
REAVER_HOMEBREWERY = (
    """{{monster,frame
## Kelp Reaver
*Medium humanoid (merfolk), chaotic evil*
___
**Armor Class** :: 15 (shell mail)
**Hit Points**  :: 45 (7d8 + 14)
___
|  STR  |  DEX  |  CON  |  INT  |  WIS  |  CHA  |
|:-----:|:-----:|:-----:|:-----:|:-----:|:-----:|
|16 (+3)|13 (+1)|14 (+2)| 8 (-1)|10 (+0)|12 (+1)|
___
"""
    + _MARKDOWN_FIELDS
    + _MARKDOWN_ENTRIES.replace("\n", "\n:\n")
    + "}}\n"
)
REAVER_QUOTED_TABLE = "".join(
    f"> {line}\n"
    for line in (
        """## Kelp Reaver
_Medium Humanoid, Chaotic Evil_
- **AC** 15
- **HP** 45 (7d8 + 14)

|              | Str. | Dex. | Con. | Int. | Wis. | Cha. |
|--------------|------|------|------|------|------|------|
| **Score**    |   16 |   13 |   14 |    8 |   10 |   12 |
| **Modifier** |   +3 |   +1 |   +2 |   -1 |   +0 |   +1 |
| **Save**     |   +3 |   +1 |   +4 |   -1 |   +2 |   +1 |

"""
        + _MARKDOWN_FIELDS.replace(" ::", "").partition("\n")[2]
        + _MARKDOWN_ENTRIES
    ).splitlines()
)
REAVER_WEB_PAGE = REAVER_2014.replace(
    "STR DEX CON INT WIS CHA\n16 (+3) 13 (+1) 14 (+2) 8 (−1) 10 (+0) 12 (+1)",
    "STR\n16 (+3)\nDEX\n13 (+1)\nCON\n14\n(+2)\nINT\n8 (-1)\nWIS\n10 (+0)\nCHA\n12 (+1)",
).replace("Armor Class ", "Armor Class\n")
REAVER_NOTE = """```statblock
layout: Basic 5e Layout
name: Kelp Reaver
size: Medium
type: humanoid
subtype: merfolk
alignment: chaotic evil
ac: 15
hp: 45
stats: [16, 13, 14, 8, 10, 12]
saves:
  - constitution: 4
  - wisdom: 2
skillsaves:
  - perception: 2
  - stealth: 5
damage_vulnerabilities: fire
damage_resistances: cold
damage_immunities: lightning
condition_immunities: prone
cr: 2
traits:
  - [Magic Resistance, The reaver has advantage on saving throws against spells.]
  - name: Slick Hide
    desc: The reaver can squeeze through a porthole.
actions:
""" + "".join(
    f'  - name: {name}\n    desc: "{text}"\n'
    for name, _, text in (line.partition(". ") for line in REAVER_2014.splitlines()[-4:])
)
REAVER_BLOCKS = {
    "2014": REAVER_2014,
    "2024 PDF": REAVER_2024_PDF,
    "Homebrewery": REAVER_HOMEBREWERY,
    "quoted table": REAVER_QUOTED_TABLE,
    "web page": REAVER_WEB_PAGE,
    "Obsidian": REAVER_NOTE,
}
