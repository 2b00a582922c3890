"""Space. Only the modules here know what a combatant's `position` means."""
