"""A fight in progress: the command language, narration and views."""
