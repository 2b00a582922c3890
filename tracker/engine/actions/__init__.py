"""One model of an action, its interpreter, and the ways in which one is set off."""
