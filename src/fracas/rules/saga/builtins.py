"""The built-in feats, conditions and maneuvers of saga."""

BUILTINS = {
    "feats": [
        {"id": "martial-arts", "text": "Unarmed, it threatens, and strikes without provoking."},
        {"id": "overwatch", "text": "Its ranged weapon threatens the first range band."},
        {"id": "combat-reflexes", "text": "More attacks of opportunity in a round."},
    ],
    "conditions": [
        {"id": "flat-footed", "text": "No Dexterity bonus to Reflex, no attacks of opportunity."},
        {"id": "surprised", "text": "Flat-footed until its next turn starts."},
        {"id": "blinded", "text": "As flat-footed, and attacks at −5."},
        {"id": "staggered", "text": "One standard action a turn."},
        {"id": "helpless", "text": "Reflex as if Dexterity were −5, and no actions."},
        {"id": "prone", "text": "Its melee attacks −5; against it, melee +5 and ranged −5."},
        {"id": "kneeling", "text": "Its melee attacks −2; against it, melee +2 and ranged −2."},
        {"id": "grabbed", "text": "Cannot move."},
        {"id": "aiming", "text": "Its next shot ignores cover."},
    ],
    "maneuvers": [
        {"id": "shove", "text": "Pushes as far as option shove_squares says."},
        {"id": "trip", "effects": ["prone"]},
        {"id": "disarm", "effects": [{"disarm": True}]},
        {"id": "grab", "effects": ["grabbed"]},
    ],
}
