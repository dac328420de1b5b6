"""What a creature can do now, at what cost, and to what effect."""
