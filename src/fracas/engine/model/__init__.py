"""What files declare and what a fight changes: fields, sheets, creatures, verbs and actions."""
