"""The screens: the fight, and the menus and forms around it."""
