"""Works out what the headings and the cells of a roster or a bestiary mean."""
