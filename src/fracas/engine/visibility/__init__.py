"""What each side knows: hidden creatures and fog of war."""
