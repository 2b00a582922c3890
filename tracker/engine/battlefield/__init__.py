"""Space. Only a battlefield and its pane know what a combatant's `position` means."""
