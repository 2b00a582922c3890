"""The pane of the combatants' cards."""
