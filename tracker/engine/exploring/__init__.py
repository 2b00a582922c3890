"""The walk between the fights of a dungeon, which is the same in every game."""
