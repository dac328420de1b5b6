"""The built-in talents and conditions of crusade."""

_TALENTS = {
    "ambidextrous": "No secondary-hand penalty, and two weapons are at −10.",
    "swift-attack": "May make Swift Attacks.",
    "lightning-attack": "May make Lightning Attacks.",
    "two-weapon-wielder-melee": "May attack with a melee weapon as one of two.",
    "two-weapon-wielder-ballistic": "May attack with a gun as one of two.",
}
_CONDITIONS = {
    "prone": "WS −10 and evasion −20. Easier to strike, and harder to shoot.",
    "stunned": "No actions or reactions. Attacks on it are at +20.",
    "helpless": "No actions or reactions. Blows hit without a roll, for twice the dice.",
    "sleeping": "Helpless.",
    "unconscious": "Helpless.",
    "unaware": "Cannot evade, and attacks on it are at +30, until it attacks.",
    "surprised": "Loses its first turn, and is unaware for that round.",
    "pinned": "Half actions only, BS −20, and must keep to cover.",
    "fatigued": "−10 on all tests.",
    "grappled": "Held in a grapple.",
    "grappling": "Controls a grapple.",
    "assisting": "Adds to a grappler's Strength tests.",
    "running": "Harder to shoot, and easier to strike.",
    "overwatch": "May fire into its kill zone.",
    "hiding": "Those without a clear view of it are unaware of its next attack.",
}
BUILTINS = {
    "talents": [{"id": name, "text": text} for name, text in _TALENTS.items()],
    "conditions": [
        {"id": name, "text": text, "noun": name == "overwatch"}
        for name, text in _CONDITIONS.items()
    ],
}
