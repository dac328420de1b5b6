"""The scene, its dice sources, its changes and its JSON form."""
