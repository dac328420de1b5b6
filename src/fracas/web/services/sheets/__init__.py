"""The forms for sheets, abilities and house rules, and the party and bestiary."""
